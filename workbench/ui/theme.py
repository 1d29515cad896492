"""The window's colours, in light and dark."""

from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from workbench.bundled import RESOURCES


@dataclass(frozen=True)
class Colours:
    window: str
    panel: str  # docks, bars and pane headers
    field: str  # inputs, tables and plots
    raised: str  # buttons
    line: str
    text: str
    muted: str
    accent: str
    on_accent: str
    tint: str  # a quiet accent, for backgrounds
    warning: str
    a: str
    b: str
    series: tuple[str, ...]  # one for each pane, in plots


DARK = Colours(
    window="#14161b",
    panel="#1d2027",
    field="#111318",
    raised="#2b303a",
    line="#333945",
    text="#e4e7ec",
    muted="#98a1b0",
    accent="#4c9dff",
    on_accent="#07121f",
    tint="#1e3350",
    warning="#f0b955",
    a="#43c6ac",
    b="#f59e5b",
    series=(
        "#9aa3b2",
        "#43c6ac",
        "#f59e5b",
        "#b794f6",
        "#4c9dff",
        "#f0708b",
        "#c9d44f",
        "#6fd3f2",
        "#d9b08c",
    ),
)
LIGHT = Colours(
    window="#e9ecf0",
    panel="#f7f8fa",
    field="#ffffff",
    raised="#ffffff",
    line="#ccd2db",
    text="#1b2029",
    muted="#5a6473",
    accent="#1668d4",
    on_accent="#ffffff",
    tint="#d7e6fb",
    warning="#9a5b00",
    a="#0b8571",
    b="#c25a0c",
    series=(
        "#6b7482",
        "#0b8571",
        "#c25a0c",
        "#7b4fd0",
        "#1668d4",
        "#c7254e",
        "#77800a",
        "#0e87a8",
        "#8a5a2b",
    ),
)


def colours() -> Colours:
    """Those in force. A widget that keeps any renews them on `QEvent.Type.PaletteChange`."""
    return DARK if QGuiApplication.palette().window().color().lightness() < 128 else LIGHT


def apply(theme: str) -> None:
    """`theme` is "dark", "light" or "system"; a system that does not say gets dark."""
    system_is_light = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Light
    chosen = LIGHT if theme == "light" or (theme == "system" and system_is_light) else DARK
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    if application.styleSheet() and chosen is colours():
        return
    role = QPalette.ColorRole
    palette = QPalette(QColor(chosen.raised), QColor(chosen.panel))
    for colour, roles in (
        (chosen.field, [role.Base]),
        (chosen.panel, [role.AlternateBase, role.ToolTipBase]),
        (chosen.text, [role.Text, role.WindowText, role.ButtonText, role.ToolTipText]),
        (chosen.muted, [role.PlaceholderText]),
        (chosen.accent, [role.Highlight, role.Accent, role.Link]),
        (chosen.on_accent, [role.HighlightedText]),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    faint = QColor(chosen.muted)
    faint.setAlpha(130)
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, faint)
    sheet = Template((RESOURCES / "style.qss").read_text("utf-8"))
    application.setStyle("Fusion")
    application.setPalette(palette)
    folder = RESOURCES.as_posix()
    application.setStyleSheet(
        sheet.substitute(asdict(chosen), faint=faint.name(QColor.NameFormat.HexArgb), folder=folder)
    )
