"""The look of a test's own window, and its building blocks."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QLabel, QLayout, QLineEdit, QPushButton, QVBoxLayout, QWidget

from workbench.ui.theme import colours
from workbench.ui.widgets import button, label


def style_sheet() -> str:
    ink = colours()
    return f"""
        #room {{ background: {ink.window}; }}
        #bar {{ background: {ink.panel}; border-bottom: 1px solid {ink.line}; }}
        #card {{ background: {ink.panel}; border: 1px solid {ink.line}; border-radius: 10px; }}
        QLabel[kind="body"] {{ font-size: 11pt; }}
        QLabel[kind="verdict"] {{ font-size: 14pt; font-weight: 600; }}
        QLabel[kind="strong"] {{ font-size: 11pt; font-weight: 600; }}
        QLineEdit {{ padding: 7px 10px; }}
        QPushButton[kind="primary"] {{ padding: 8px 22px; }}
        QPushButton[kind="stimulus"] {{ font-size: 14pt; font-weight: 600; border-radius: 8px; padding: 0; }}
        QPushButton[kind="stimulus"][on="true"] {{
            background: {ink.accent}; color: {ink.on_accent}; border-color: {ink.accent};
        }}
        QPushButton[kind="answer"] {{ border-radius: 8px; padding: 8px 4px; }}
        QPushButton[kind="answer"]:checked {{ border: 2px solid {ink.accent}; }}
        QTableWidget {{ border: none; background: transparent; }}
        QTableWidget::item {{ padding: 2px 5px; border-bottom: 1px solid {ink.window}; }}
    """


def quiet_button(text: str, clicked: Callable[[], object], kind: str = "") -> QPushButton:
    """One that leaves the keyboard to its page."""
    made = button(text, clicked, kind)
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return made


def text_field(purpose: str, longest: int) -> QLineEdit:
    made = QLineEdit(placeholderText=purpose, maxLength=longest)
    made.setAccessibleName(purpose)
    return made


def centred(text: str = "", kind: str = "") -> QLabel:
    made = label(text, kind, wrap=True)
    made.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return made


def row(*parts: QWidget | None, spacing: int = 10) -> QHBoxLayout:
    """None is a stretch."""
    layout = QHBoxLayout()
    layout.setSpacing(spacing)
    for part in parts:
        layout.addWidget(part) if part else layout.addStretch(1)
    return layout


def column(
    parent: QWidget, *parts: QWidget | QLayout | None, spacing: int = 16, margin: int = 0
) -> QVBoxLayout:
    layout = QVBoxLayout(parent)
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part) if part else layout.addStretch(1)
    return layout


def fill_page(page: QWidget, width: int, *parts: QWidget | QLayout | None) -> None:
    """A column in the middle of the page, at most that wide."""
    middle = QWidget(maximumWidth=width)
    column(middle, *parts)
    outer = QHBoxLayout(page)
    outer.setContentsMargins(24, 18, 24, 14)
    outer.addStretch(1)
    outer.addWidget(middle, 1000)
    outer.addStretch(1)
    page.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
