"""The window's colours, in light and dark."""

from dataclasses import asdict, dataclass
from importlib.resources import files
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication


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
    "#14161b", "#1d2027", "#111318", "#2b303a", "#333945", "#e4e7ec", "#98a1b0", "#4c9dff", "#07121f", "#1e3350",
    "#f0b955", "#43c6ac", "#f59e5b",
    ("#9aa3b2", "#43c6ac", "#f59e5b", "#b794f6", "#4c9dff", "#f0708b", "#c9d44f", "#6fd3f2", "#d9b08c"),
)  # fmt: skip
LIGHT = Colours(
    "#e9ecf0", "#f7f8fa", "#ffffff", "#ffffff", "#ccd2db", "#1b2029", "#5a6473", "#1668d4", "#ffffff", "#d7e6fb",
    "#9a5b00", "#0b8571", "#c25a0c",
    ("#6b7482", "#0b8571", "#c25a0c", "#7b4fd0", "#1668d4", "#c7254e", "#77800a", "#0e87a8", "#8a5a2b"),
)  # fmt: skip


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
    resources = files("workbench.resources")
    sheet = Template((resources / "style.qss").read_text("utf-8"))
    application.setStyle("Fusion")
    application.setPalette(palette)
    folder = str(resources).replace("\\", "/")
    application.setStyleSheet(
        sheet.substitute(asdict(chosen), faint=faint.name(QColor.NameFormat.HexArgb), folder=folder)
    )
