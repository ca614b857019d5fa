"""Rewrite one `asm` statement if it is PTX, leaving its operands' expressions in place."""

import re
from collections import ChainMap
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from hipify_build._translate.lex.source import Source
from hipify_build._translate.ptx.asm import Piece, Statement, parse_statement
from hipify_build._translate.ptx.asm_operands import Bindings, Kept
from hipify_build._translate.ptx.dispatch import statements
from hipify_build._translate.ptx.program import Program, Register, Untranslatable
from hipify_build._translate.ptx.template import Texts, number_name, texts_of
from hipify_build._translate.warp_kind import is_native, need_warp_header

# Other assembly languages have dotted mnemonics too: MIPS's add.s, Arm's vadd.f32, RISC-V's fence.i.
_PTX = re.compile(
    r"""(?<![\w.])(?!llvm\.)(?:
          \.reg\s*\.
        | (?:[a-uw-z]\w*|vote|v\w+\.[su]32\.[su]32)(?:\.[\w:]+){0,12}?
          \.(?:[busf](?:8|16|32|64|128)(?:x2)?|bf16(?:x2)?|pred)\b
        | (?:ld|st)\.(?:global|shared|local|const|volatile|relaxed|acquire|release|c[agsv]\b)
        | (?:bar|barrier|mbarrier|membar|cp|mma|wmma|wgmma|ldmatrix|stmatrix|tcgen05|prefetchu?|shfl|atom)\.\w
        | (?:griddepcontrol|setmaxnreg|elect|discard|applypriority|multimem|tensormap|clusterlaunchcontrol)\.\w
        | vset[24]?\.[su]32\.[su]32 | (?:tex|tld4|txq|suld|sust|sured|suq)\.\w | isspacep\.\w | st\.(?:async|bulk)
        | fence\.(?:sc|acq_rel|acquire|release|proxy|mbarrier_init|cta|gpu|sys)
        | bra(?:\.uni)?\s+[\w$%=]+\s*; | redux\.sync
    ) | \A\s*(?:trap|brkpt|exit)\s*; | \A\s*pmevent\b""",
    re.VERBOSE,
)
# The compiler may not move or merge what a volatile statement does to memory.
_BARRIER = ' __asm__ __volatile__("" ::: "memory");'
_DIRECTIVE = re.compile(rb"(?<![\\\r])\r?\n[ \t]*#[ \t]*(\w+)")
_LONGEST_QUOTE = 120
_UNPRINTABLE = re.compile(r'[^ -~]|["\\?]')
_UNFORESEEN = "hipify-build did not foresee this inline PTX; write the text out, or use the macro so in its own file"
_REMEDY = "choose the project's code for sm_80 or older, or give ROCm its own under USE_ROCM"


class _File:
    """What one statement leaves for the next."""

    def __init__(self, source: Source) -> None:
        self.last_read = range(0)
        self.registers: dict[str, Register] = {}


class _Translation(NamedTuple):
    program: Program
    code: str


def translate_statement(source: Source, start: int, end: int, by_macro: bool = False) -> None:
    """The span is that of the keyword, or of a macro that may stand for it."""
    file = source.once(_File)
    is_nested = start in file.last_read  # reading each of those would be quadratic
    if is_nested or (statement := parse_statement(source, end)) is None:
        return
    file.last_read = range(start, statement.end)
    if by_macro:
        statement = statement._replace(ordered=True, keyword_macro=source.code[start:end].decode())
    texts = texts_of(source, statement.template)
    if not texts.outline.strip():
        _retarget_barrier(source, statement)
    elif any(map(_PTX.search, (texts.outline, *texts.known))) or texts.outline.strip() in ("{", "}"):
        try:
            _rewrite(source, start, statement, texts)
        except Untranslatable as obstacle:
            _refuse(source, start, statement, _refusal(source, start, obstacle))


def _retarget_barrier(source: Source, statement: Statement) -> None:
    """An empty statement only pins its operands in registers, but AMD's compiler calls those `v`."""
    for operand in statement.operands or ():
        is_nvidias = operand.constraint.lstrip("=+") in ("f", "l", "h", "d") and source.path.endswith((".cu", ".cuh"))
        if is_nvidias and not operand.expansion:
            source.replace(operand.constraint_start, operand.start, _encoded(f'"{operand.constraint[:-1]}v"'))


def _refusal(source: Source, start: int, obstacle: Untranslatable) -> str:
    """Report it. The result is C++ that stops the build only if a kernel reaches it."""
    message = f"{str(obstacle)[:_LONGEST_QUOTE]} in inline PTX has no exact equivalent; {_REMEDY}"
    if source.is_first(_refusal, start):
        source.report("inline-ptx", start, message)
    return _stop(message)


def _stop(message: str) -> str:
    quotable = _UNPRINTABLE.sub("'", message)
    return f'HIPIFY_PTX_REFUSED("{quotable}");'


def _refuse(source: Source, start: int, statement: Statement, refusal: str) -> None:
    """The operands are still used, or the compiler would warn of their variables."""
    if statement.operands is None and not _is_balanced(_DIRECTIVE.findall(source.code, start, statement.end)):
        return
    kept = [Kept(each.start, each.end, "; (void)") for each in statement.operands or () if not each.expansion]
    kept += _directives(statement) if statement.operands is not None else []
    _replace_round(source, start, statement.end, "do {", kept, f"; {refusal} }} while (0)")
    source.need("device/ptx.h")


def _is_balanced(directives: list[bytes]) -> bool:
    depth = 0
    for name in directives:
        depth += name.startswith(b"if")
        if not depth or not name.startswith((b"if", b"el", b"endif")):
            return False
        depth -= name == b"endif"
    return not depth


def _rewrite(source: Source, start: int, statement: Statement, texts: Texts) -> None:
    if statement.operands is None:
        found = _PTX.search(texts.outline)
        raise Untranslatable(f"{found[0].strip() if found else 'text'}, with operands from the preprocessor,")
    directives = _directives(statement)
    bound = Bindings(source, statement.operands, are_conditional=bool(directives))
    own = bound.registers | {name: Register(name) for name in map(number_name, texts.numbers)}
    given = ChainMap(own, source.once(_File).registers)
    if all(piece.kind == "string" for piece in statement.template):
        translations = [_translate(source, start, texts.outline, given)]
        head, body = _only_form(source, translations[0])
        head, kept = head + bound.declarations, bound.kept
    else:
        forms = _forms(source, start, texts, given)
        translations, body = [*forms.values()], _numbers(texts) + _choice_of_forms(forms)
        head = f"do {{ {bound.declarations}constexpr const char* hipify_text = "
        kept = bound.kept + directives + _kept_template(statement.template, texts.numbers)
    if statement.ordered and re.search("ptx_load|ptx_store", body):
        body = f"{_BARRIER} {body}{_BARRIER}"
    if doubts := " || ".join([*bound.unknown_constraints, *_doubt_of_keyword(statement)]):
        body = f"constexpr bool hipify_odd = {doubts}; if (hipify_odd) {_stop(_UNFORESEEN)} {body}"
    _replace_round(source, start, statement.end, head, kept, f"; {body}{bound.results} }} while (0)")
    for program, _ in translations:
        for header in program.headers:
            source.need(header)
        if program.uses_warp:
            need_warp_header(source)


def _doubt_of_keyword(statement: Statement) -> list[str]:
    """The compiler knows whether the macro adds anything but the keyword."""
    macro = statement.keyword_macro
    return [f'!::hipify::ptx_is_bare_statement(HIPIFY_PTX_TEXT({macro}("":)))'] if macro else []


def _replace_round(source: Source, start: int, end: int, head: str, kept: list[Kept], tail: str) -> None:
    position, pending = start, head
    for part in sorted(kept, key=lambda part: part.start):
        source.replace(position, part.start, _encoded(pending + part.before))
        position, pending = part.end, part.after
    source.replace(position, end, _encoded(pending + tail))


def _directives(statement: Statement) -> list[Kept]:
    """Each with the end of its line."""
    return [Kept(piece.start, piece.end + 1) for piece in statement.template if piece.kind == "directive"]


def _forms(source: Source, start: int, texts: Texts, given: Mapping[str, Register]) -> dict[str, _Translation]:
    forms = {}
    for text in texts.known:
        try:
            forms[text] = _translate(source, start, text, given)
        except Untranslatable as obstacle:
            forms[text] = _Translation(Program("", {}, False, ""), _refusal(source, start, obstacle))
    for text in texts.guessed:
        with suppress(Untranslatable):
            forms[text] = _translate(source, start, text, given)
    if not forms:
        found = _PTX.search(texts.outline)
        raise Untranslatable(f"{found[0].strip() if found else 'text'}, put together by the preprocessor,")
    return forms


def _translate(source: Source, start: int, text: str, given: Mapping[str, Register]) -> _Translation:
    program = Program(text, given, is_native(source), prefix=f"hipify_r{start}_")
    return _Translation(program, statements(program))


def _only_form(source: Source, translation: _Translation) -> tuple[str, str]:
    """What goes before the operands, and after them. Registers that are meant for later statements go first."""
    program, code = translation
    registers = source.once(_File).registers
    if program.ends_earlier_scope:
        registers.clear()
    if code and not program.leaves_scope_open:
        return "do { ", _declarations(program) + code
    registers.update(program.declared)
    return _declarations(program) + "do { ", code


def _kept_template(template: list[Piece], numbers: list[Piece]) -> list[Kept]:
    """The compiler will put the text together."""
    return [
        Kept(piece.start, piece.start, f' "{number_name(piece)}"') if piece in numbers else Kept(*piece[1:3], " ")
        for piece in template
        if piece.kind != "directive"
    ]


def _numbers(texts: Texts) -> str:
    return "".join(
        f"constexpr auto {number_name(hole)} = ::hipify::ptx_number({hole.text}); " for hole in texts.numbers
    )


def _choice_of_forms(forms: dict[str, _Translation]) -> str:
    branches = (
        f'if (!__builtin_strcmp(hipify_text, "{_UNPRINTABLE.sub(_octal, text)}")) {{ {_declarations(program)}{code} }}'
        for text, (program, code) in forms.items()
    )
    return " else ".join([*branches, _stop(_UNFORESEEN)])


def _octal(character: re.Match[str]) -> str:
    return f"\\{ord(character[0]):03o}"


def _declarations(program: Program) -> str:
    return "".join(f"::hipify::ptx_register {variable} = 0; " for variable in program.variables)


def _encoded(code: str) -> bytes:
    return code.encode("latin-1")
