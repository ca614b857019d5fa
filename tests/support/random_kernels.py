"""Small random kernels that wait in every way, each written twice: in CUDA, and in Python for the thread model.

No kernel has a race, so one order of its threads gives the results of all. Expressions are valid in both languages.
"""

import random
from itertools import count
from textwrap import indent
from typing import NamedTuple

from support import thread_model
from support.thread_model import THREADS, Block, UndefinedError

_BY_LANE = ("lane % 2", "lane < 16", "lane == 0", "lane > 20", "t % 3 == 0", "t < 40", "t == 70", "(me.x >> 5) & 1")
_BY_WARP = ("warp % 2", "warp == 0", "warp == 1", "warp < 3", "t < 32", "t >= 96", "warp < 2")
_ROUNDS = ("1", "2", "3", "1 + warp % 2", "warp", "lane % 3", "1 + (me.x >> 7) % 2")
# Each mask with distances that stay within it.
_MASKS = {
    "0xffffffff": (1, 5, 16),
    "(0x55555555 * (1 + lane % 2))": (2, 16),
    "(0xffff * (1 + 0xffff * (lane >> 4)))": (1, 8),
}
_HELPERS = ("__forceinline__", "", "__noinline__", "by pointer")
_PARAMETERS = "Memory& global, Memory& shared, Me& me, unsigned t, unsigned lane, unsigned warp"
_ARGUMENTS = "global, shared, me, t, lane, warp"
_LOCKS = (
    "while (atomicCAS(&{0}.held[{1}], 0, 1));\n{2}atomicExch(&{0}.held[{1}], 0);\n",
    "while (atomicExch(&{0}.held[{1}], 1)) while (((volatile unsigned*){0}.held)[{1}]);\n"
    "{2}atomicExch(&{0}.held[{1}], 0);\n",
    "for (bool done = false; !done;) if (!atomicCAS(&{0}.held[{1}], 0, 1)) {{\n"
    "{2}atomicExch(&{0}.held[{1}], 0);\ndone = true;\n}}\n",
    "{{ Guard guard(&{0}.held[{1}]);\n{2}}}\n",
)
_TICKET_LOCK = (
    "for (unsigned mine = atomicAdd(&{0}.next[{1}], 1); atomicAdd(&{0}.held[{1}], 0) != mine;);\n"
    "{2}atomicAdd(&{0}.held[{1}], 1);\n"
)
_FLAGS = 4
_PROGRAM = """\
#include <cstdio>
#include <cstdlib>

struct Me { unsigned x, phase; };
struct Memory { unsigned held[8], next[8], sum[8], box[4][THREADS], flag[FLAGS][THREADS], told[FLAGS][THREADS]; };
struct Guard {
  unsigned* held;
  __device__ Guard(unsigned* lock) : held(lock) { while (atomicOr(held, 1)) __nanosleep(1); }
  __device__ ~Guard() { atomicAnd(held, 0); }
};

#define KERNEL(name, body) __global__ void name(Memory* memory, unsigned* out) { \\
  __shared__ Memory shared; \\
  Memory& global = *memory; \\
  const unsigned t = threadIdx.x, lane = t % 32, warp = t / 32; \\
  for (unsigned at = t; at < sizeof shared / 4; at += THREADS) ((unsigned*)&shared)[at] = 0; \\
  __syncthreads(); \\
  Me me = {t, 0}; \\
  body(global, shared, me, t, lane, warp); \\
  out[t] = me.x; }

@kernels
struct Case { int seed; void (*kernel)(Memory*, unsigned*); unsigned wanted[THREADS + 8]; };
const Case cases[] = {@cases};

int main(int count, char** words) {
  Memory* memory;
  unsigned *out, got[THREADS + 8], wrong = 0;
  cudaMalloc(&memory, sizeof *memory), cudaMalloc(&out, sizeof got);
  for (const Case& each : cases) {
    if (count > 1 && atoi(words[1]) != each.seed) continue;
    printf("seed %d\\n", each.seed), fflush(stdout);
    cudaMemset(memory, 0, sizeof *memory), cudaMemset(out, 0, sizeof got);
    each.kernel<<<1, THREADS>>>(memory, out);
    cudaMemcpy(got, out, THREADS * 4, cudaMemcpyDeviceToHost);
    cudaMemcpy(got + THREADS, memory->sum, sizeof memory->sum, cudaMemcpyDeviceToHost);
    for (int at = 0; at < THREADS + 8; ++at)
      if (got[at] != each.wanted[at]) printf("seed %d is wrong at %d\\n", each.seed, at), ++wrong;
  }
  puts(wrong ? "FAILED" : "PASSED");
  return wrong != 0;
}
"""


class Code(NamedTuple):
    cuda: str = ""
    python: str = ""


class Scope(NamedTuple):
    depth: int = 3
    in_loop: bool = False
    is_by_pointer: bool = False  # a further call by pointer might recurse, which stops the build
    lock: int = -1  # within a lock, a thread waits only for later locks, and does not leave


class Kernel(NamedTuple):
    seed: int
    cuda: str
    wanted: list


def kernel(seed):
    """The first from this seed that CUDA defines, and in which threads do wait."""
    chance = random.Random(seed)
    while True:
        writer = _Writer(chance, f"k{seed}")
        name = writer.function("__forceinline__", Scope(), statements=chance.randint(2, 4))
        names = vars(thread_model).copy()
        exec("".join(each.python for each in writer.functions), names)
        try:
            wanted = Block(names[name], seed).run()
        except UndefinedError:
            continue
        if 3 <= writer.waits <= 10:
            assert wanted == Block(names[name], seed + 1).run(), "it has a race"
            return Kernel(seed, "".join(each.cuda for each in writer.functions) + f"KERNEL(k{seed}, {name})\n", wanted)


def program(seeds):
    """It checks every kernel, or the one whose seed is its argument."""
    kernels = [*map(kernel, seeds)]
    cases = ",\n".join(f"{{{each.seed}, k{each.seed}, {{{', '.join(map(str, each.wanted))}}}}}" for each in kernels)
    text = _PROGRAM.replace("THREADS", str(THREADS)).replace("FLAGS", str(_FLAGS))
    return text.replace("@kernels", "\n".join(each.cuda for each in kernels)).replace("@cases", cases)


class _Writer:
    def __init__(self, chance, prefix):
        self._chance, self._pick, self._prefix, self._numbers = chance, chance.choice, prefix, count()
        self.functions, self.waits = [], 0
        self._homes = [self._pick(("global", "shared")) for _ in range(_FLAGS)]
        self._locks = [
            (self._pick(("global", "shared")), self._pick((*[_LOCKS] * 2, [_TICKET_LOCK]))) for _ in range(2)
        ]
        waits = (self._lock, self._flag, self._barrier, self._numbered_barrier, self._across_warp)
        self._waits = chance.sample(waits, chance.randint(1, 3))

    def function(self, kind, scope, statements):
        name, body = f"{self._prefix}_{next(self._numbers)}", self._statements(scope, statements)
        python = f"def {name}(block, me, t, lane, warp):\n{indent(body.python, ' ')} yield\n"
        self.functions.append(
            Code(f"__device__ {kind} void {name}({_PARAMETERS}) {{\n{indent(body.cuda, ' ')}}}\n", python)
        )
        return name

    def _statements(self, scope, statements=0):
        nests = [self._branch, self._branch, self._both_arms, self._loop, self._helper] * (scope.depth > 0)
        choices = [self._mix, *nests]
        if scope.lock < 0:
            choices += [*self._chance.choices(self._waits, k=4), self._leave]
        elif scope.lock == 0:
            choices.append(self._lock)
        inner = scope._replace(depth=scope.depth - 1)
        return _joined(*(self._pick(choices)(inner) for _ in range(statements or self._chance.randint(1, 2))))

    def _condition(self):
        return self._pick(self._pick((_BY_LANE, _BY_WARP)))

    def _mix(self, scope=None, value=None):
        value = value or Code(*[str(self._chance.randrange(1000))] * 2)
        return Code(f"me.x = me.x * 31 + {value.cuda};\n", f"me.x = (me.x * 31 + {value.python}) % 2**32\n")

    def _branch(self, scope):
        otherwise = self._statements(scope) if self._chance.random() < 0.6 else None
        return _if(self._condition(), self._statements(scope), otherwise)

    def _both_arms(self, scope):
        """The same waits from two places, which random arms would seldom match."""
        common = self._statements(scope)
        return _if(self._condition(), _joined(self._mix(), common), _joined(common, self._mix(), self._mix()))

    def _loop(self, scope):
        index, rounds = f"i{next(self._numbers)}", self._pick(_ROUNDS)
        body = self._statements(scope._replace(in_loop=True))
        cuda = f"for (unsigned {index} = {rounds}; {index}; --{index}) {{\n{indent(body.cuda, ' ')}}}\n"
        return Code(cuda, f"for _ in range({rounds}):\n{indent(body.python, ' ')}")

    def _leave(self, scope):
        word = self._pick(("return", "break", "continue") if scope.in_loop else ("return",))
        return _if(self._condition(), Code(f"{word};\n", f"{word}\n"))

    def _helper(self, scope):
        kind = self._pick(_HELPERS)
        is_by_pointer = kind == "by pointer" and not scope.is_by_pointer
        inner = scope._replace(in_loop=False, is_by_pointer=is_by_pointer or scope.is_by_pointer)
        name = self.function(kind.replace("by pointer", ""), inner, 0)
        cuda = f"{{ auto* volatile callee = {name}; callee({_ARGUMENTS}); }}\n"
        cuda = cuda if is_by_pointer else f"{name}({_ARGUMENTS});\n"
        return Code(cuda, f"yield from {name}(block, me, t, lane, warp)\n")

    def _lock(self, scope):
        """Few threads contend, since an emulator is slow."""
        self.waits += 1
        level = scope.lock + 1 if scope.lock >= 0 else self._chance.randrange(2)
        (home, forms), index = self._locks[level], f"{4 * level} + {self._pick(('0', 'warp', '(t >> 3) % 4'))}"
        inner, old = self._statements(scope._replace(lock=level, in_loop=False), 1), f"old{next(self._numbers)}"
        total = f"((volatile unsigned*)global.sum)[{index}]"
        fence = "__threadfence();\n"
        cuda = f"{fence}const unsigned {old} = {total};\n{inner.cuda}{total} = {old} + me.x;\n{fence}"
        python = f"""\
yield from block.until(("held", {index}), 0)
block.write(("held", {index}), 1)
{old} = block.memory["sum", {index}]
yield
{inner.python}block.write(("sum", {index}), {old} + me.x)
block.write(("held", {index}), 0)
"""
        locked = Code(self._pick(forms).format(home, index, indent(cuda, " ")), python)
        return _if(self._pick(("lane % 11 == 0", "lane == 0", "lane > 29", "t % 24 < 2")), locked)

    def _flag(self, scope):
        """A thread tells each flag's value only once."""
        self.waits += 1
        home = self._homes[flag := self._chance.randrange(_FLAGS)]
        waits, teller = self._pick(
            (
                ("t % 4", "t - 1"),
                ("t % 4 < 3", "t + 1"),
                ("warp % 2", "t - 32"),
                ("t != 37", "37"),
                ("t < 16", "t ^ 48"),
            )
        )
        flags = f"((volatile unsigned*){home}.flag[{flag}])"
        told = Code(f"((volatile unsigned*){home}.told[{flag}])[{teller}]", f"block.memory['told', {flag}, {teller}]")
        until = f"yield from block.until(('flag', {flag}, {teller}), 1)\n"
        hear = _if(
            waits, _joined(Code(f"while (!{flags}[{teller}]);\n__threadfence();\n", until), self._mix(value=told))
        )
        tell = Code(
            f"if (!{flags}[t]) {{ {home}.told[{flag}][t] = me.x; __threadfence(); {flags}[t] = 1; }}\n",
            f"if not block.memory['flag', {flag}, t]:\n block.write(('told', {flag}, t), me.x)\n"
            f" block.write(('flag', {flag}, t), 1)\n",
        )
        between = self._statements(scope, 1) if scope.depth > 0 and self._chance.random() < 0.3 else Code()
        first, second = (hear, tell) if self._chance.random() < 0.8 else (tell, hear)
        return _joined(first, between, second)

    def _barrier(self, scope):
        self.waits += 1
        if self._chance.random() < 0.15:
            counted = "sum((yield in_block('count', me.x % 2)).values())"
            return self._mix(value=Code("__syncthreads_count(me.x % 2)", counted))
        other, box = f"(t + {self._pick((1, 32, 64, 97))}) % {THREADS}", "me.phase % 2"
        wait = Code("__syncthreads();\n", "yield in_block('barrier')\n")
        return _joined(self._pass(box, other, wait), Code("me.phase += 1;\n", "me.phase += 1\n"))

    def _numbered_barrier(self, scope):
        self.waits += 1
        distance = self._pick((1, 2))
        number = f"{4 * distance} + (warp | {distance})"
        wait = Code(f"__barrier_sync_count({number}, 64);\n", f"yield in_warps({number}, warp, warp ^ {distance})\n")
        return _joined(self._pass("2", f"t ^ {32 * distance}", wait), wait)

    def _across_warp(self, scope):
        self.waits += 1
        mask = self._pick(["0xffffffff", *_MASKS])
        distance, kind = self._pick(_MASKS[mask]), self._pick(("shuffle", "shuffle", "ballot", "sum", "meet", "meet"))
        met = f"(yield in_warp('{kind}', warp, {mask}, me.x))"
        if kind == "meet":
            wait = Code(f"__syncwarp({mask});\n", f"from_thread({met}, t ^ {distance})\n")
            return _joined(self._pass("3", f"t ^ {distance}", wait), wait)
        values = {
            "shuffle": Code(f"__shfl_xor_sync({mask}, me.x, {distance})", f"from_thread({met}, t ^ {distance})"),
            "ballot": Code(f"__ballot_sync({mask}, me.x & 8)", f"sum(bool(x & 8) << u % 32 for u, x in {met}.items())"),
            "sum": Code(f"__reduce_add_sync({mask}, me.x)", f"sum({met}.values())"),
        }
        return self._mix(value=values[kind])

    def _pass(self, box, other, wait):
        """Each thread's value goes to another, through shared memory."""
        put = Code(f"shared.box[{box}][t] = me.x;\n", f"block.write(('box', {box}, t), me.x)\n")
        got = Code(f"shared.box[{box}][{other}]", f"block.memory['box', {box}, {other}]")
        return _joined(put, wait, self._mix(value=got))


def _joined(*pieces):
    return Code(*map("".join, zip(*pieces, strict=True)))


def _if(condition, then, otherwise=None):
    cuda, python = f"if ({condition}) {{\n{indent(then.cuda, ' ')}}}\n", f"if {condition}:\n{indent(then.python, ' ')}"
    if otherwise:
        cuda += f"else {{\n{indent(otherwise.cuda, ' ')}}}\n"
        python += f"else:\n{indent(otherwise.python, ' ')}"
    return Code(cuda, python)
