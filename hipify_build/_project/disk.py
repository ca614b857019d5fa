"""Questions about the source tree that a run asks thousands of times."""

import os
from functools import cache

from hipify_build._base import limits
from hipify_build._base.earlier_trees import TREE_MARKS, EarlierTree
from hipify_build._base.paths import absolute, holds, parent


class Disk:
    def __init__(self, root: str) -> None:
        self._root = root
        self._is_folder = cache(lambda folder: os.path.isdir(absolute(root, folder)))
        self._real_folder = cache(self._resolved_folder)
        self._tree_round = cache(self._nearest_tree)

    def is_file(self, path: str) -> bool:
        """Most paths asked about lie in a folder that does not exist."""
        return self._is_folder(parent(path)) and os.path.isfile(absolute(self._root, path))

    def is_users_file(self, path: str) -> bool:
        """Whether it exists, and is no part of a generated tree."""
        if not self.is_file(path):
            return False
        real = self.real(path)
        tree = self._tree_round(os.path.dirname(real))
        return not (tree and tree.wrote(real))

    def real(self, path: str) -> str:
        folder, _, name = path.rpartition("/")
        full = os.path.join(self._real_folder(folder), name)
        return os.path.realpath(full) if name in ("", "..") or os.path.islink(full) else full

    def _resolved_folder(self, folder: str) -> str:
        limits.FOLDER_DEPTH.check(folder.count("/") + 1, folder)
        is_plain = folder and not folder.startswith("/") and "." not in folder  # its parent is known already
        return self.real(folder) if is_plain else os.path.realpath(absolute(self._root, folder))

    def _nearest_tree(self, folder: str) -> EarlierTree | None:
        """A tree that holds the root itself is being translated on purpose."""
        while not holds(folder, self._root) and folder != os.path.dirname(folder):
            if any(os.path.lexists(os.path.join(folder, name)) for name in TREE_MARKS):
                return EarlierTree(folder)
            folder = os.path.dirname(folder)
        return None
