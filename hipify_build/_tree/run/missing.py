"""Libraries that CUDA files include, and that the audit could not read."""

import glob
import os
from collections.abc import Iterable, Iterator, Mapping

from hipify_build._base.findings import Diagnostic, silenced_by
from hipify_build._base.paths import absolute
from hipify_build._base.patterns import deferred
from hipify_build._base.text import narrow, read_bytes
from hipify_build._settings.model import Settings
from hipify_build._translate.conditionals import is_unconditional
from hipify_build._translate.lex.source import Source
from hipify_build._translate.results import Mention
from hipify_build._tree.plan.outline import Entry
from hipify_build._tree.run.record import parse
from hipify_build._vocabulary import cuda_names

# These need no translating, whether or not this machine has them.
_READY_FOR_ROCM = deferred(
    r"hip\w*|roc\w*|rccl|miopen|hsa|thrust|ATen|c10|torch|THC|THH|pybind11|sys|bits|experimental"
)


def check(settings: Settings, entries: Iterable[Entry], records: Mapping[str, bytes]) -> list[Diagnostic]:
    """One note for each library, at its first include."""
    system = ["/usr/include", "/usr/local/include", *glob.glob("/usr/include/*-linux-*")]
    notes: dict[str, Diagnostic] = {}
    for entry in entries:
        for mention in _unread(entry, records.get(entry.output or "", b"")):
            library = mention.name.partition("/")[0]
            if library in notes or any(os.path.exists(f"{folder}/{mention.name}") for folder in system):
                continue
            if _deserves_a_note(settings, entry, mention):
                message = (
                    f"{mention.name} is not in the project, so it is neither audited nor translated; "
                    "if it holds CUDA, add the folder of a copy to include-dirs"
                )
                notes[library] = Diagnostic(
                    "missing-header", entry.input, mention.line, mention.column, message, "note"
                )
    return [*notes.values()]


def _unread(entry: Entry, stored: bytes) -> Iterator[Mention]:
    """A name with no folder is taken for the system's, unless its suffix is CUDA's."""
    if not stored or not ((record := parse(stored, entry.input)).first_cuda_line or entry.input.endswith(".cu")):
        return
    for mention in record.mentions:
        folder, slash, _ = mention.name.partition("/")
        is_library = (slash and not _READY_FOR_ROCM.fullmatch(folder)) or (not slash and folder.endswith(".cuh"))
        if is_library and mention.live and not mention.spelling and cuda_names.toolkit_header(mention.name) is None:
            yield mention


def _deserves_a_note(settings: Settings, entry: Entry, mention: Mention) -> bool:
    """An include under an #if may be for another platform."""
    data = narrow(read_bytes(absolute(settings.root, entry.input), entry.input), entry.input)
    source = Source(entry.input, data, settings.options)
    is_silenced = silenced_by(source.line_text(mention.line).decode("latin-1"), "missing-header")
    return not is_silenced and is_unconditional(source, source.offset(mention.line, mention.column))
