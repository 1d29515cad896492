"""Line icons on a grid of 20, drawn in the theme's colours."""

from functools import cache

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QIcon, QPixmap
from PySide6.QtWidgets import QAbstractButton

from workbench.bundled import RESOURCES
from workbench.ui.theme import colours

_LENS = "M3 8.5a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0-11 0M12.5 12.5L17 17"
_PATHS = {
    "open": "M2.5 15.5v-11h5l2 2h6v2.5M2.5 15.5l2.5-6.5h13l-2.5 6.5z",
    "export": "M10 12.5v-10M6.5 6L10 2.5L13.5 6M3.5 11v5.5h13V11",
    "play": "M6 3.5v13L16.5 10z",
    "pause": "M5.5 4h2v12h-2zM12.5 4h2v12h-2z",
    "start": "M4.5 4v12M15.5 4v12L7.5 10z",
    "loop": "M3 10V9a3.5 3.5 0 0 1 3.5-3.5h10M14 3l2.5 2.5L14 8"
    "M17 10v1a3.5 3.5 0 0 1-3.5 3.5h-10M6 17l-2.5-2.5L6 12",
    "flip": "M3 6.5h13M13 3.5l3 3l-3 3M17 13.5H4M7 10.5l-3 3l3 3",
    "levels": "M3 4h14M6 8v9M14 8v9",
    "zoom-in": _LENS + "M6 8.5h5M8.5 6v5",
    "zoom-out": _LENS + "M6 8.5h5",
    "fit": "M2.5 4v12M17.5 4v12M5.5 10h9M8 7.5L5.5 10L8 12.5M12 7.5l2.5 2.5l-2.5 2.5",
    "band": "M4 2.5h12M4 17.5h12M10 5.5v9M7.5 8L10 5.5L12.5 8M7.5 12l2.5 2.5l2.5-2.5",
    "sparkle": "M8.5 4l1.7 4.8L15 10.5l-4.8 1.7L8.5 17l-1.7-4.8L2 10.5l4.8-1.7zM15.5 2.5v4M13.5 4.5h4",
    "speaker": "M3 8h3l4-3.5v11L6 12H3zM13 7.5a3.5 3.5 0 0 1 0 5M15.5 5a7 7 0 0 1 0 10",
    "headphones": "M3 13v-3a7 7 0 0 1 14 0v3M3 12h3v5H3zM14 12h3v5h-3z",
    "inspect": "M10 2v4M10 14v4M2 10h4M14 10h4M5 10a5 5 0 1 0 10 0a5 5 0 1 0-10 0",
    "table": "M3 4h14v12H3zM3 8h14M3 12h14M8 4v12",
    "more": "M4 10h.8M9.6 10h.8M15.2 10h.8",
    "close": "M5 5l10 10M15 5L5 15",
    "closed": "M8 5l5 5l-5 5",
    "opened": "M5 8l5 5l5-5",
}


@cache
def _drawn(name: str, colour: str) -> QPixmap:
    fill = colour if name in ("play", "pause", "start", "sparkle") else "none"
    drawing = (
        '<svg xmlns="http://www.w3.org/2000/svg" width="72" height="72" viewBox="0 0 20 20">'
        f'<path d="{_PATHS[name]}" fill="{fill}" stroke="{colour}" stroke-width="1.5" '
        'stroke-linecap="round" stroke-linejoin="round"/></svg>'
    )
    pixmap = QPixmap()
    pixmap.loadFromData(drawing.encode())
    return pixmap


def decorate(target: QAction | QAbstractButton, name: str, colour: str = "text") -> None:
    """Give it an icon in one of the theme's colours."""
    target.setProperty("glyph", f"{name} {colour}")
    icon = QIcon(_drawn(name, getattr(colours(), colour)))
    icon.addPixmap(_drawn(name, colours().line), QIcon.Mode.Disabled)
    target.setIcon(icon)


def recolour(root: QObject) -> None:
    for child in root.findChildren(QObject):
        if isinstance(child, QAction | QAbstractButton) and (glyph := child.property("glyph")):
            decorate(child, *glyph.split())


def application_icon() -> QIcon:
    return QIcon(str(RESOURCES / "icon.svg"))
