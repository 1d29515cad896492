"""How a project points to other files, so that it finds them again after a move."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from workbench.bundled import RESOURCES
from workbench.project.entries import Entry


def _size(path: Path) -> int | None:
    with suppress(OSError, ValueError):
        return path.stat().st_size
    return None


def exists(path: Path) -> bool:
    return _size(path) is not None


class Places:
    """Seen from one project file. `moved` maps missing files to where the user has found them."""

    def __init__(self, project: Path, moved: Mapping[Path, Path] | None = None) -> None:
        self._folder, self._moved = Path(os.path.normpath(project.absolute())).parent, moved or {}
        self.changed: list[Path] = []  # found, but not of the size that they had

    def store(self, path: Path) -> dict[str, Any]:
        if path.parent == RESOURCES:
            return {"built_in": path.name}
        relative = absolute = path.absolute()
        with suppress(ValueError):  # another drive
            relative = Path(os.path.relpath(absolute, self._folder))
        return {"relative": relative.as_posix(), "absolute": absolute.as_posix(), "bytes": _size(path)}

    def find(self, entry: Entry) -> Path:
        """The likeliest place, which may be empty. A file of the same size comes before any other."""
        if entry["built_in"].given:
            path = RESOURCES / Path(entry["built_in"].text()).name
            return self._moved.get(path, path)
        relative = entry["relative"].text()
        near = Path(os.path.normpath(self._folder / relative))
        far = self._folder / entry["absolute"].text() if entry["absolute"].given else near
        size = entry["bytes"].whole(0, 1 << 62) if entry["bytes"].given else None
        present = [path for path in (near, far) if exists(path)]
        same = [path for path in (*present, self._folder / near.name) if size and _size(path) == size]
        inside = not relative.startswith("..")  # so it moves with the project, and the old one is a copy
        path = next(iter([near] * (inside and near in present) + same + present), near if inside else far)
        path = self._moved.get(path, path)
        if size is not None and _size(path) not in (None, size):
            self.changed.append(path)
        return path


def follow(missing: Path, moved: Mapping[Path, Path]) -> Path | None:
    """Where a file is if it went the way of one that has been found."""
    for old, new in moved.items():
        with suppress(ValueError):
            alike = Path(os.path.normpath(new.parent / os.path.relpath(missing, old.parent)))
            if found := next(filter(exists, (alike, new.with_name(missing.name))), None):
                return found if found not in moved.values() else None
    return None
