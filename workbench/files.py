"""Writing files so that a failure leaves the old one, or nothing."""

import json
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from workbench import leftovers
from workbench.errors import WorkbenchError


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """A hidden path beside `path`, with its suffix, which becomes `path` if the block ends well."""
    partial = path.with_name(f"{leftovers.PREFIX}{secrets.token_hex(4)}{path.suffix}")
    try:
        if path.exists() and not os.access(path, os.W_OK):
            raise WorkbenchError(f"Cannot write {path}: it is read-only.")
        with leftovers.noted(partial):
            partial.touch(path.stat().st_mode & 0o777 if path.exists() else 0o666)  # private stays private
            yield partial
            partial.replace(path)
    except OSError as error:
        raise WorkbenchError(f"Cannot write {path}: {reason(error)}.") from error
    finally:
        with suppress(OSError):
            partial.unlink()


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise WorkbenchError(f"Cannot write to {folder}: {reason(error)}.") from error


def reason(error: OSError) -> str:
    text = error.strerror or str(error)
    return text[:1].lower() + text[1:]


def write_document(path: Path, kind: str, version: int, content: dict[str, Any]) -> None:
    """Store `content` as readable JSON that says which format it is."""
    document = {"format": f"speech-workbench {kind}", "version": version, **content}
    with atomic(path) as partial, partial.open("w", encoding="utf-8", errors="backslashreplace") as file:
        json.dump(document, file, indent=2, ensure_ascii=False, allow_nan=False)
        file.flush()
        os.fsync(file.fileno())


def read_document(path: Path, kind: str, version: int) -> dict[str, Any]:
    """What `write_document` stored, in format `version` or an earlier one."""
    try:
        document = json.loads(path.read_bytes())
    except OSError as error:
        raise WorkbenchError(f"Cannot read {path}: {reason(error)}.") from error
    except UnicodeDecodeError:
        document = None
    except (ValueError, RecursionError) as error:
        raise WorkbenchError(f"{path} is not a readable {kind} file: {error}.") from error
    if not isinstance(document, dict) or document.get("format") != f"speech-workbench {kind}":
        raise WorkbenchError(f"{path} is not a Speech Workbench {kind} file.")
    if document.get("version") not in range(1, version + 1):
        raise WorkbenchError(f"{path} needs a newer Speech Workbench: its format version is unknown here.")
    return document
