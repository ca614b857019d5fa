"""Merge the settings file with what a front door adds."""

import os
import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from hipify_build._base import limits
from hipify_build._base.errors import SettingsError, nearest
from hipify_build._base.findings import checked_code
from hipify_build._base.paths import from_root, is_outside
from hipify_build._settings import lists
from hipify_build._settings.config import OWN_FILE, Config, find_config, read_config
from hipify_build._settings.fields import ENGINES
from hipify_build._settings.model import DEFAULT_OUT, DEFAULT_SET, Pattern, Settings, SourceSet
from hipify_build._translate.options import Options

Table = dict[str, Any]


class Overrides(NamedTuple):
    """The command line's flags. Paths are relative to the current folder."""

    dirs: Sequence[str] = ()
    out: str | None = None
    root: str | None = None
    config: str | None = None
    include_dirs: Sequence[str] = ()
    exclude: Sequence[str] = ()
    exclude_from: Sequence[str] = ()
    engine: str | None = None
    engine_options: Sequence[str] = ()
    select: Sequence[str] = ()
    ignore: Sequence[str] = ()


def load(flags: Overrides) -> Settings:
    if flags.engine not in (None, *ENGINES):
        raise SettingsError(f"{flags.engine} is not an engine; {nearest(flags.engine or '', ENGINES)}")
    config = _config_for(flags)
    builder = Builder(os.path.realpath(flags.root or config.folder), config)
    extra = {"include-dirs": flags.include_dirs, "exclude": flags.exclude, "exclude-from": flags.exclude_from}
    typed = Config(os.getcwd())
    if flags.dirs:
        paths = [_locate(path, builder.root) for path in flags.dirs]
        given = {"dirs": [*filter(os.path.isdir, paths)], "files": [*filter(os.path.isfile, paths)]}
        sets = [builder.source_set(DEFAULT_SET, builder.shared, given, typed)]
    elif not (sets := builder.configured_sets()):
        raise SettingsError(f"{os.path.relpath(config.path)} has no source set; add [sources.NAME] with its dirs")
    settings = builder.settings([builder.source_set(each.name, each, extra, typed) for each in sets])
    return settings._replace(
        out=os.path.realpath(flags.out) if flags.out else settings.out,
        engine=flags.engine or settings.engine,
        engine_options=(*settings.engine_options, *flags.engine_options),
        select=checked_codes(flags.select) or settings.select,
        ignore=settings.ignore + checked_codes(flags.ignore),
    )


def _config_for(flags: Overrides) -> Config:
    folder = os.path.realpath(flags.root or ".")
    if not os.path.isdir(folder):
        raise SettingsError(f"the root {flags.root} is not a folder")
    if path := flags.config or (None if flags.dirs else find_config(folder)):
        return read_config(path)
    if flags.dirs:
        return Config(folder)
    raise SettingsError(
        f"there is no {OWN_FILE}, nor [tool.hipify-build] in a pyproject.toml, in {folder}. "
        "Name the folders to translate, or run hipify-build --init."
    )


def _locate(given: str, root: str) -> str:
    """A DIR argument: from the current folder, else from the root."""
    found = [os.path.abspath(path) for path in (given, os.path.join(root, given)) if os.path.exists(path)]
    if not found:
        raise SettingsError(f"{given} does not exist; name a folder of CUDA sources")
    for path in found:
        if not is_outside(from_root(root, path)):
            return path
    raise SettingsError(f"{given} is outside the root, {root}; pass --root with a folder that holds it")


def checked_codes(codes: Iterable[str]) -> tuple[str, ...]:
    listed = tuple(code for entry in codes for code in entry.replace(",", " ").split())
    return tuple(code if code == "*" else checked_code(code, may_be_gone=True) for code in listed)


class Builder:
    """Turns tables of settings into values, noting each file that it reads."""

    def __init__(self, root: str, config: Config) -> None:
        self.root = root
        self._config = config
        self._inputs = [config.path] if config.path else []
        self.shared = self.source_set("", SourceSet(""), config.table, config)

    def configured_sets(self) -> list[SourceSet]:
        sets = []
        for name, table in self._config.table.get("sources", {}).items():
            if "dirs" not in table and "files" not in table:
                raise SettingsError(f'the source set {name} names no sources; add dirs = ["..."]')
            start = lists.first_line(self._config.lines, rf"""sources\.["']?{re.escape(name)}["']?\s*[\].=]""")
            sets.append(self.source_set(name, self.shared, table, self._config, start))
        return sets

    def source_set(self, name: str, base: SourceSet, table: Table, origin: Config, start: int = 0) -> SourceSet:
        """`base` with `table` added. The table was written in `origin`, from line `start` on."""

        def paths(key: str) -> tuple[str, ...]:
            return tuple(self._path(origin, path) for path in table.get(key, ()))

        def patterns(key: str) -> tuple[Pattern, ...]:
            return self._patterns(table, key, origin, start)

        listed = [pattern for each in table.get("exclude-from", ()) for pattern in self._read_list(origin, each)]
        warp = {"native": (Pattern("*", optional=True),), "cuda": (), None: base.native_warp}[table.get("warp")]
        suffixes = tuple(f".{suffix.lower().lstrip('.')}" for suffix in table.get("suffixes", ()))
        folders = zip(patterns("include-dirs"), paths("include-dirs"), strict=True)
        return base._replace(
            name=name,
            dirs=base.dirs + paths("dirs"),
            files=base.files + paths("files"),
            include_dirs=tuple(dict.fromkeys(paths("include-dirs") + base.include_dirs)),
            written_include_dirs=(*base.written_include_dirs, *(each._replace(text=path) for each, path in folders)),
            suffixes=suffixes or base.suffixes,
            exclude=(*base.exclude, *listed, *patterns("exclude")),
            copy=base.copy + patterns("copy"),
            rocm_only=base.rocm_only + patterns("rocm-only"),
            native_warp=warp + patterns("native-warp"),
        )

    def settings(self, sets: Iterable[SourceSet]) -> Settings:
        table = self._config.table
        out = os.path.join(self._config.folder, table["output-dir"]) if "output-dir" in table else DEFAULT_OUT
        options = self._options(table)
        ignored = map(checked_codes, table.get("ignore-paths", {}).values())
        return Settings(
            root=self.root,
            out=os.path.realpath(os.path.join(self.root, out)),
            sets=tuple(sets),
            shared=self.shared,
            options=options,
            rename_paths=tuple(table.get("rename-paths", {"cuda": "rocm"}).items()),
            engine=table.get("engine", "builtin"),
            engine_options=tuple(table.get("engine-options", ())),
            select=checked_codes(table.get("select", ())),
            ignore=checked_codes(table.get("ignore", ())),
            ignore_paths=tuple(zip(self._patterns(table, "ignore-paths", self._config), ignored, strict=True)),
            inputs=tuple(dict.fromkeys(self._inputs)),
        )

    def _options(self, table: Table) -> Options:
        names: dict[str, str] = {}
        headers: dict[str, str] = {}
        if "custom-map" in table:
            from hipify_build._settings.torch_formats import read_custom_map

            self._inputs.append(os.path.join(self._config.folder, table["custom-map"]))
            names, headers = read_custom_map(self._inputs[-1], table["custom-map"])
        options = Options(
            rename=tuple((names | table.get("rename", {})).items()),
            rename_words=tuple(table.get("rename-words", {}).items()),
            keep=tuple(table.get("keep", ())),
            headers=tuple((headers | table.get("headers", {})).items()),
            defines=tuple(table.get("defines", ())),
            software_textures=table.get("textures") == "software",
        )
        if capability := table.get("compute-capability"):
            return options._replace(cuda_arch=int(capability.replace(".", "")) * 10)
        return options

    def _patterns(self, table: Table, key: str, origin: Config, start: int = 0) -> tuple[Pattern, ...]:
        if not table.get(key):
            return ()
        shown = from_root(self.root, origin.path) if origin.path else ""
        start = lists.first_line(origin.lines, rf"""(?<![\w-]){key}["']?\s*[=\].]""", start)
        return tuple(lists.inline_patterns([*table[key]], shown, origin.lines, start))

    def _path(self, origin: Config, path: str) -> str:
        limits.FOLDER_DEPTH.check(path.count("/"), path)
        full = os.path.join(origin.folder, path)
        return from_root(self.root, full if os.path.lexists(full) else full.replace("\\", "/"))

    def _read_list(self, origin: Config, name: str) -> list[Pattern]:
        if name.startswith(lists.BUILTIN):
            return lists.read_list(lists.builtin_path(name), name)
        shown = self._path(origin, name)
        self._inputs.append(os.path.normpath(os.path.join(self.root, shown)))
        return lists.read_list(self._inputs[-1], shown)
