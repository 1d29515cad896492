"""What an output folder remembers about its files, so that a batch can continue where it stopped."""

import hashlib
import json
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

NAME, VERSION = ".speech-workbench-batch.jsonl", 1


class Ledger:
    """One line a file, only ever appended, so that a crash costs at most the last. No folder, no memory."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        self._entries: dict[str, dict[str, Any]] = {}
        lines: list[bytes] = []
        with suppress(OSError):
            lines = (folder / NAME).read_bytes().splitlines() if folder else []
        for line in lines:
            with suppress(ValueError, TypeError, KeyError):
                entry = json.loads(line)
                self._entries[entry["file"]] = entry

    def is_current(self, target: Path, origin: str) -> bool:
        """Whether `target` was made from that origin, and has not been touched since."""
        entry = self._entry(target, origin, target)
        return self._entries.get(entry["file"]) == entry

    def knows(self, target: Path) -> bool:
        return self._name(target) in self._entries

    def record(self, origin: str, target: Path, content: Path) -> None:
        """`content` is the finished file, which may not have its name yet."""
        if self._folder:
            with self._lock, (self._folder / NAME).open("a", encoding="ascii") as file:
                file.write("\n" + json.dumps(self._entry(target, origin, content)))

    def _entry(self, target: Path, origin: str, content: Path) -> dict[str, Any]:
        return {"version": VERSION, "file": self._name(target), "origin": origin, "stamp": stamp(content)}

    def _name(self, target: Path) -> str:
        return target.relative_to(self._folder or target.parent).as_posix()


def stamp(path: Path) -> list[int] | None:
    """It changes whenever the file does."""
    try:
        status = path.stat()
    except OSError:
        return None
    return [status.st_size, status.st_mtime_ns]


def digest(*facts: Any) -> str:
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:24]
