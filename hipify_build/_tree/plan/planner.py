"""Glob, exclude, rename paths and find hand-written counterparts."""

import os
from collections.abc import Iterator

from hipify_build._base.earlier_trees import is_torch_output
from hipify_build._base.errors import SettingsError
from hipify_build._base.paths import holds, is_within, lineage, parent
from hipify_build._base.walk import Walker
from hipify_build._project.classifier import Classifier
from hipify_build._project.matching import Lists, Matcher, Matches
from hipify_build._settings.model import Pattern, Settings, SourceSet
from hipify_build._tree.plan.outline import Entry, PatternUse, Plan, inside_tree


def make_plan(settings: Settings) -> Plan:
    planner = _Planner(settings)
    for index, source_set in enumerate(settings.sets):
        planner.add(index, source_set)
    return planner.finish()


class _Planner:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._classifier = Classifier(settings)
        self._renamer, self._disk = self._classifier.renamer, self._classifier.disk
        suffixes = {suffix for each in settings.sets for suffix in each.suffixes}
        self._walker = Walker(settings.root, settings.out, tuple(suffixes))
        self._plan = Plan({}, {}, {}, {}, set())

    def add(self, index: int, source_set: SourceSet) -> None:
        members: dict[str, None] = {}
        lists = Lists.of(source_set)
        for folder, files, sources in self._groups(source_set):
            for entry in self._decide(index, folder, sources, [self._apply(each, folder, files) for each in lists]):
                self._record(entry, source_set)
                members[entry.source] = None
        for folder in source_set.dirs:
            for file in self._hand_written_beside(folder):
                if file.lower().endswith(source_set.suffixes) and not is_torch_output(self._disk.real(file)):
                    self._plan.entries.setdefault(file, Entry(file, "copy", inside_tree(file), index, rocm_only=True))
                    members[file] = None
        self._plan.members[source_set.name] = [*members]

    def finish(self) -> Plan:
        """A counterpart is part of its original's entry, and has none of its own."""
        plan = self._plan
        originals = {entry.counterpart: source for source, entry in plan.entries.items() if entry.counterpart}
        members = {
            name: [*dict.fromkeys(originals.get(file, file) for file in files)] for name, files in plan.members.items()
        }
        entries = {source: plan.entries[source] for source in sorted(plan.entries) if source not in originals}
        folders = self._walker.folders | {parent(source) for source in entries}
        watched = folders | {self._renamer.folder(folder) for folder in folders}
        return plan._replace(entries=entries, members=members, watched=watched)

    def _groups(self, source_set: SourceSet) -> Iterator[tuple[str, list[str], list[str]]]:
        """Each folder that patterns are relative to, with its files, and those of them that are sources."""
        for folder in source_set.dirs:
            self._check_folder(folder, source_set)
            files = self._walker.files(folder, even_generated=not self._is_rocm_folder(folder))
            yield folder, files, [file for file in files if self._is_source(file, source_set)]
        for file in source_set.files:
            if file not in source_set.generated and not self._disk.is_file(file):
                raise SettingsError(f"{file}, a source of {source_set.name}, does not exist; correct or remove it")
        if source_set.files:
            yield source_set.base, [*source_set.files], [*source_set.files]

    def _is_source(self, file: str, source_set: SourceSet) -> bool:
        name = file.lower()
        return name.endswith(source_set.suffixes) and not ("hip" in name and is_torch_output(self._disk.real(file)))

    def _is_rocm_folder(self, folder: str) -> bool:
        return folder.rpartition("/")[2] in dict(self._settings.rename_paths).values()

    def _check_folder(self, folder: str, source_set: SourceSet) -> None:
        real = self._disk.real(folder)
        if not os.path.isdir(real):
            raise SettingsError(f"{folder}, in the dirs of {source_set.name}, is not a folder; correct or remove it")
        if holds(self._settings.out, real):
            raise SettingsError(f"the sources in {folder or '.'} lie in the output folder; choose another with -o")

    def _decide(self, index: int, folder: str, sources: list[str], matches: list[Matches]) -> Iterator[Entry]:
        source_set = self._settings.sets[index]
        excluded = matches[0]
        copied, rocm_only, native = (each.chosen for each in matches[1:])
        hand_written = self._hand_written_folders(folder, sources) if folder in source_set.dirs else set()
        for source in sources:
            is_rocm = source in rocm_only or source.lower().endswith(".hip") or parent(source) in hand_written
            counterpart = None if is_rocm else self._classifier.counterpart(source)
            output = inside_tree(self._renamer.file(counterpart or source))
            if counterpart:
                yield Entry(source, "replace", output, index, excluded.chosen.get(source), counterpart)
            elif source in excluded.chosen:
                yield Entry(source, "exclude", None, index, excluded.chosen[source], rocm_only=is_rocm)
            elif is_rocm or source in copied:
                pattern = rocm_only.get(source) or copied.get(source)
                yield Entry(source, "copy", output, index, pattern, rocm_only=is_rocm)
            else:
                yield Entry(source, "translate", output, index, excluded.kept.get(source), native_warp=source in native)

    def _record(self, entry: Entry, source_set: SourceSet) -> None:
        """A file has one output, so the sets that share it must agree. An adopted target follows the settings."""
        earlier = self._plan.entries.setdefault(entry.source, entry)
        first = self._settings.sets[earlier.owner]
        if (earlier.action, earlier.native_warp) == (entry.action, entry.native_warp) or first is source_set:
            return
        if first.adopted or not source_set.adopted or entry.action == "exclude":
            raise SettingsError(
                f"{entry.source} is in both {first.name} and {source_set.name}, whose settings treat it differently. "
                "Give both the same patterns and warp setting, or move those to the top table."
            )

    def _apply(self, matcher: Matcher, folder: str, files: list[str]) -> Matches:
        """Notes what each pattern did, for the audit."""
        matches = matcher.match(files, folder)
        if matcher.patterns:
            self._plan.listings.setdefault(folder, set()).update(files)
        covered: dict[str, Pattern] = {}
        for index, pattern in enumerate(matcher.patterns):
            hit = matches.hits.get(index, [])
            use = self._plan.uses.setdefault(pattern, PatternUse([], [], [], []))
            use.folders.append(folder)
            use.matched.extend(hit)
            if pattern.text.startswith("!"):
                use.newly_matched.extend(hit)
                for file in hit:
                    covered.pop(file, None)
            else:
                use.covered_by.extend(covered[file] for file in hit[:1] if file in covered)
                use.newly_matched.extend(file for file in hit if covered.setdefault(file, pattern) is pattern)
        return matches

    def _hand_written_folders(self, top: str, sources: list[str]) -> set[str]:
        """The folders that are, or lie under, a `rocm` or the renamed twin of another folder."""
        folders = {folder for folder in self._walker.folders if is_within(folder, top)}
        twins = {twin for folder in folders if (twin := self._renamer.folder(folder)) != folder} & folders
        if self._renamer.folder("cuda") == "rocm":
            twins |= {folder for folder in folders if folder.rpartition("/")[2] == "rocm"}
        return {folder for folder in map(parent, sources) if not twins.isdisjoint(lineage(folder))} if twins else set()

    def _hand_written_beside(self, folder: str) -> list[str]:
        twin = self._renamer.folder(folder)
        path, original = self._disk.real(twin), self._disk.real(folder)
        return self._walker.files(twin) if path != original and os.path.isdir(path) else []
