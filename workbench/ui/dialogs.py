"""Showing dialogs, and asking for files."""

import os
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QMessageBox, QWidget

from workbench.project.places import exists
from workbench.ui.widgets import confirm


def present(dialog: QDialog) -> None:
    """Show a dialog over its window, without an event loop of its own, and free it afterwards."""
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()


def ask_choice(
    parent: QWidget, question: str, safe: str | None, *others: str, cancel: str = "Cancel"
) -> str | None:
    """The text of the button that was pressed, or None for `cancel`. Return presses `safe`, or else that."""
    box = QMessageBox(QMessageBox.Icon.Question, "Speech Workbench", question, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    role = QMessageBox.ButtonRole
    box.setDefaultButton(box.addButton(cancel, role.RejectRole))
    if safe:
        box.setDefaultButton(box.addButton(safe, role.AcceptRole))
    for text in others:
        box.addButton(text, role.DestructiveRole)
    box.exec()
    pressed = box.clickedButton()
    box.deleteLater()
    return next((text for text in (safe, *others) if pressed and text == pressed.text()), None)


def audio_filter() -> str:
    from workbench.audio.reading import SUFFIXES

    patterns = " ".join(f"*{each} *{each.upper()}" for each in sorted(SUFFIXES))
    return f"Sound and video ({patterns});;All files (*)"


def ask_files(parent: QWidget, title: str, folder: Path, kinds: str | None = None) -> list[Path]:
    """`kinds` is a Qt name filter; by default, audio."""
    options = QFileDialog.Option.HideNameFilterDetails
    names, _ = QFileDialog.getOpenFileNames(
        parent, title, str(folder), kinds or audio_filter(), options=options
    )
    return [Path(name) for name in names]


def ask_file(parent: QWidget, title: str, folder: Path, kinds: str | None = None) -> Path | None:
    options = QFileDialog.Option.HideNameFilterDetails
    name, _ = QFileDialog.getOpenFileName(
        parent, title, str(folder), kinds or audio_filter(), options=options
    )
    return Path(name) if name else None


def ask_folder(parent: QWidget, title: str, folder: Path) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title, str(folder))
    return Path(name) if name else None


def ask_target(parent: QWidget, title: str, suggestion: Path, kinds: dict[str, str]) -> Path | None:
    """Where to save. `kinds` names each suffix. The answer has one of them, and replaces nothing unasked."""
    filters = {f"{name} (*{suffix})": suffix for suffix, name in kinds.items()}
    first = next((text for text, suffix in filters.items() if suffix == suggestion.suffix), "")
    name, chosen = QFileDialog.getSaveFileName(parent, title, str(suggestion), ";;".join(filters), first)
    if not name:
        return None
    path = Path(name)
    if path.suffix.lower() in {suffix.lower() for suffix in kinds}:
        return path
    path = path.with_name(path.name + filters.get(chosen, next(iter(kinds))))
    return path if may_write(parent, path) else None


def typed_path(folder: Path, text: str) -> Path:
    """Unlike `Path.expanduser`, this takes a name such as ~draft.wav as it is."""
    return folder / os.path.expanduser(text.strip())  # noqa: PTH111


def is_folder(path: Path) -> bool:
    """Also for a name that the system refuses, which writing then reports."""
    return exists(path) and path.is_dir()


def may_write(parent: QWidget, path: Path) -> bool:
    return not exists(path) or confirm(parent, f"{path} already exists. Replace it?", "Replace")
