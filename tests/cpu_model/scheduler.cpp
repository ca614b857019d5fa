// Runs a block's threads as fibers, and decides which lanes of a wavefront execute together.
//
// A wavefront has one program counter: it runs the arms of a branch in turn, and lanes that leave a loop wait
// for the rest. Kernels are compiled without optimisation, so their code lies in source order, and with a hook
// in each basic block. A lane stops at each cross-lane instruction and each backward jump. The lanes that stopped
// earliest in the program go on together.

#include <hip/hip_runtime_api.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <mutex>

#include "cpu_model.h"

// Saves the callee-saved registers and the stack pointer, and resumes the stack `to`. ucontext would make a
// system call on each switch.
extern "C" void cpu_model_switch(void** from, void* to);
asm(R"(
  .pushsection .text
  .globl cpu_model_switch
  .hidden cpu_model_switch
cpu_model_switch:
  .irp r, rbp, rbx, r12, r13, r14, r15
  push %\r
  .endr
  mov %rsp, (%rdi)
  mov %rsi, %rsp
  .irp r, r15, r14, r13, r12, rbx, rbp
  pop %\r
  .endr
  ret
  .popsection
)");

namespace cpu_model {

dim3 thread_index, block_index, block_size, grid_size;
unsigned lane;
alignas(256) unsigned char dynamic_shared[shared_bytes];

namespace {

constexpr size_t stack_bytes = 256 * 1024 + 192;  // the odd part spreads the stacks over the cache's sets
constexpr int saved_registers = 6;
constexpr int max_depth = 96;
constexpr unsigned char poison = 0xff;  // NaN as a float, -1 as an integer

enum class State { waiting, at_barrier, finished };

struct Fiber {
  void* stack_pointer;
  State state;
  uint32_t value;
  dim3 index;
  // The call stack, outermost first: each function's frame, and how far that function has got.
  int depth;
  uintptr_t places[max_depth];
  uintptr_t frames[max_depth];
};

struct Wavefront {
  Fiber* fibers;
  unsigned count;
  uint64_t next;  // the lanes that run next; none once all have finished
  Meeting meeting;

  bool at_barrier() const { return next && fibers[__builtin_ctzll(next)].state == State::at_barrier; }
};

int initial_wavefront() {
  const char* text = std::getenv("CPU_MODEL_WAVEFRONT");
  return text && std::atoi(text) == 32 ? 32 : 64;
}

std::mutex device;
int wavefront_lanes = initial_wavefront();
long long step_limit = 50'000'000;
Fiber fibers[max_block_threads];
Wavefront wavefronts[max_block_threads / 32];
Wavefront* running_wavefront;
void* scheduler_stack;
void (*thread_body)(void*);
void* thread_context;
int barrier_votes;
bool trapped;
Fiber* running;
char* const stacks = static_cast<char*>(mmap(nullptr, stack_bytes * max_block_threads, PROT_READ | PROT_WRITE,
                                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));

// Host code passes through the hook too, perhaps on other threads while a kernel runs.
bool on_a_fiber() {
  return uintptr_t(__builtin_frame_address(0)) - uintptr_t(stacks) < stack_bytes * max_block_threads;
}

void suspend(State state) {
  running->state = state;
  cpu_model_switch(&running->stack_pointer, scheduler_stack);
}

void fiber_main() {
  thread_body(thread_context);
  suspend(State::finished);
}

void prepare(unsigned thread) {
  void** entry = reinterpret_cast<void**>(stacks + stack_bytes * (thread + 1)) - 2;
  *entry = reinterpret_cast<void*>(fiber_main);
  Fiber& fiber = fibers[thread];
  fiber.stack_pointer = entry - saved_registers;
  fiber.state = State::waiting;
  fiber.depth = 0;
  fiber.index = dim3(thread % block_size.x, thread / block_size.x % block_size.y, thread / block_size.x / block_size.y);
}

// Negative if `a` stopped earlier in the program than `b`.
int compare_places(const Fiber& a, const Fiber& b) {
  for (int level = 0, shared = std::min(a.depth, b.depth); level < shared; ++level)
    if (a.places[level] != b.places[level]) return a.places[level] < b.places[level] ? -1 : 1;
  return a.depth - b.depth;
}

void choose_next(Wavefront& wavefront) {
  const Fiber* earliest = nullptr;
  wavefront.next = 0;
  for (unsigned index = 0; index < wavefront.count; ++index) {
    const Fiber& fiber = wavefront.fibers[index];
    if (fiber.state == State::finished) continue;
    const int order = earliest ? compare_places(fiber, *earliest) : -1;
    if (order < 0) earliest = &fiber, wavefront.next = 0;
    if (order <= 0) wavefront.next |= 1ull << index;
  }
}

void step(Wavefront& wavefront) {
  running_wavefront = &wavefront;
  wavefront.meeting.active = wavefront.next;
  for (unsigned index = 0; index < wavefront.count; ++index)
    wavefront.meeting.values[index] = wavefront.fibers[index].value;
  for (uint64_t left = wavefront.next; left && !trapped; left &= left - 1) {
    lane = __builtin_ctzll(left);
    running = &wavefront.fibers[lane];
    thread_index = running->index;
    cpu_model_switch(&scheduler_stack, running->stack_pointer);
  }
  choose_next(wavefront);
}

int count_votes(const Wavefront& wavefront) {
  int votes = 0;
  for (uint64_t left = wavefront.next; left; left &= left - 1) votes += wavefront.fibers[__builtin_ctzll(left)].value;
  return votes;
}

// Long turns let one wavefront get well ahead of the next, which exposes a missing barrier.
long long take_turn(Wavefront& wavefront) {
  long long steps = 0;
  for (; steps < 100 && wavefront.next && !wavefront.at_barrier() && !trapped; ++steps) step(wavefront);
  return steps;
}

hipError_t run_block(unsigned threads) {
  Wavefront* end = wavefronts;
  for (unsigned thread = 0; thread < threads; ++thread) prepare(thread);
  for (unsigned first = 0; first < threads; first += wavefront_lanes, ++end) {
    const unsigned count = std::min<unsigned>(wavefront_lanes, threads - first);
    *end = {fibers + first, count, ~0ull >> (64 - count), {}};
  }
  for (long long steps = 0; steps < step_limit;) {
    for (Wavefront* each = wavefronts; each != end; ++each) steps += take_turn(*each);
    if (trapped) return hipErrorLaunchFailure;
    if (std::none_of(wavefronts, end, [](const Wavefront& each) { return each.next; })) return hipSuccess;
    if (std::any_of(wavefronts, end, [](const Wavefront& each) { return each.next && !each.at_barrier(); })) continue;
    barrier_votes = 0;
    for (Wavefront* each = wavefronts; each != end; ++each) barrier_votes += count_votes(*each);
    for (Wavefront* each = wavefronts; each != end; ++each) step(*each);
  }
  return hipErrorLaunchTimeOut;
}

hipError_t run_blocks(unsigned threads, size_t shared) {
  trapped = false;
  for (unsigned z = 0; z < grid_size.z; ++z)
    for (unsigned y = 0; y < grid_size.y; ++y)
      for (unsigned x = 0; x < grid_size.x; ++x) {
        block_index = dim3(x, y, z);
        std::memset(dynamic_shared, poison, shared);
        if (const hipError_t error = run_block(threads)) return error;
      }
  return hipSuccess;
}

// Records that the function with this frame has reached `place`, having perhaps returned from calls.
// Returns how far it had got before.
uintptr_t reach(Fiber& fiber, const uintptr_t* frame, uintptr_t place) {
  const uintptr_t address = reinterpret_cast<uintptr_t>(frame), call_site = frame[1];
  while (fiber.depth && fiber.frames[fiber.depth - 1] < address) --fiber.depth;
  if (fiber.depth && fiber.frames[fiber.depth - 1] == address) {
    // Successive calls get the same frame; the call site tells them apart.
    if (fiber.depth == 1 || fiber.places[fiber.depth - 2] == call_site) return fiber.places[fiber.depth - 1];
    --fiber.depth;
  }
  if (fiber.depth == max_depth) std::fputs("CPU model: calls nest too deeply\n", stderr), std::abort();
  if (fiber.depth) fiber.places[fiber.depth - 1] = call_site;
  fiber.frames[fiber.depth] = address;
  fiber.places[fiber.depth++] = place;
  return 0;
}

}  // namespace

extern "C" void __sanitizer_cov_trace_pc() {
  if (!on_a_fiber()) return;
  Fiber* fiber = running;
  const uintptr_t place = reinterpret_cast<uintptr_t>(__builtin_return_address(0));
  const uintptr_t before = reach(*fiber, *static_cast<uintptr_t**>(__builtin_frame_address(0)), place);
  if (place <= before) {
    fiber->places[fiber->depth - 1] = before + 1;  // the end of the loop, after any call made there
    suspend(State::waiting);
  }
  fiber->places[fiber->depth - 1] = place;
}

const Meeting& meet(uint32_t value) {
  running->value = value;
  suspend(State::waiting);
  return running_wavefront->meeting;
}

uint64_t ballot(bool vote) {
  const Meeting& meeting = meet(vote);
  uint64_t votes = 0;
  for (unsigned index = 0; index < 64; ++index) votes |= uint64_t{meeting.values[index] != 0} << index;
  return votes & meeting.active;
}

int barrier(bool vote) {
  running->value = vote;
  suspend(State::at_barrier);
  return barrier_votes;
}

void trap() {
  if (!on_a_fiber()) std::abort();
  trapped = true;
  suspend(State::finished);
  __builtin_unreachable();
}

int& last_error() {
  static thread_local int error;
  return error;
}

void run_grid(dim3 grid, dim3 block, size_t shared, void (*thread)(void*), void* context) {
  const uint64_t threads = uint64_t{block.x} * block.y * block.z;
  if (!threads || threads > max_block_threads || !grid.x || !grid.y || !grid.z || shared > shared_bytes) {
    last_error() = shared > shared_bytes ? hipErrorInvalidValue : hipErrorInvalidConfiguration;
    return;
  }
  const std::lock_guard<std::mutex> lock(device);
  grid_size = grid, block_size = block, thread_body = thread, thread_context = context;
  if (const hipError_t error = run_blocks(threads, shared)) last_error() = error;
}

}  // namespace cpu_model

int cpu_model_wavefront() { return cpu_model::wavefront_lanes; }
void cpu_model_set_wavefront(int lanes) { cpu_model::wavefront_lanes = lanes; }
void cpu_model_set_step_limit(long long steps) { cpu_model::step_limit = steps; }
int cpu_model_take_error() { return hipGetLastError(); }
