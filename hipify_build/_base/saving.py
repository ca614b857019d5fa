"""Keep the user's edits to a generated file that is about to be replaced."""

import os
from collections.abc import Mapping


def save(contents: Mapping[str, bytes]) -> str:
    """Returns a new private folder, outside the project, which holds them by their names."""
    import tempfile  # slow to import, and seldom needed

    folder = tempfile.mkdtemp(prefix="hipify-edits-")
    for name, content in contents.items():
        os.makedirs(os.path.dirname(f"{folder}/{name}"), exist_ok=True)
        with open(f"{folder}/{name}", "wb") as file:
            file.write(content)
    return folder
