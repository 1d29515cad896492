"""What is remembered from one start to the next."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from platformdirs import user_config_path
from PySide6.QtCore import QObject, QSettings, Signal

from workbench.methods.recipe import Recipe
from workbench.settings import Declared, setting

VERSION = 1
MOST_RECENT = 10


@dataclass(frozen=True)
class Display(Declared):
    window_ms: float = setting(
        32.0,
        4.0,
        128.0,
        unit="ms",
        label="Window",
        help="Long windows show harmonics; short ones show pulses and clicks",
    )
    range_db: float = setting(
        65.0, 20.0, 140.0, unit="dB", label="Range", help="From the brightest colour to the darkest"
    )
    gain_db: float = setting(
        0.0, -40.0, 60.0, unit="dB", label="Brightness", help="Shifts the colours towards quieter sound"
    )
    colours: str = setting(
        "magma",
        choices={"magma": "Magma", "inferno": "Inferno", "viridis": "Viridis", "grey": "Black on white"},
        label="Colours",
        help="The colour map of all panes",
    )
    frequency: str = setting(
        "linear",
        choices={"linear": "Linear", "mel": "Mel"},
        label="Frequency",
        help="Mel gives the low frequencies more room",
    )
    arrangement: str = setting(
        "stacked",
        choices={"stacked": "Stacked", "grid": "Grid"},
        label="Panes",
        help="How panes are laid out",
    )
    theme: str = setting(
        "system",
        choices={"system": "As the system", "dark": "Dark", "light": "Light"},
        label="Theme",
        help="The window's own colours",
    )


class Preferences(QObject):
    display_changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        path = user_config_path("speech-workbench", appauthor=False) / "preferences.ini"
        self.store = QSettings(str(path), QSettings.Format.IniFormat, self)
        self.store.setValue("version", VERSION)
        self.display = Display()
        with suppress(ValueError, TypeError):  # a damaged entry must not keep the window shut
            self.display = Display(**json.loads(self.text("display")))

    def text(self, key: str) -> str:
        return str(self.store.value(key, ""))

    def set_display(self, display: Display) -> None:
        self.display = display
        self.store.setValue("display", json.dumps(asdict(display)))
        self.display_changed.emit()

    def recipe(self, method: str) -> Recipe:
        """The method as the user last left it."""
        with suppress(ValueError, TypeError, KeyError):
            stored = json.loads(self.text(f"methods/{method}"))
            return Recipe.of(method, stored["paper"]).changed(**stored["changes"])
        return Recipe.of(method)

    def remember_recipe(self, recipe: Recipe) -> None:
        """A stretch of noise and a source of pitch belong to one recording, so they are not kept."""
        changes, declared = recipe.changes, recipe.settings.declarations()
        changes.pop("pitch", None)
        if "noise" in changes and changes["noise"] not in declared["noise"].choices:
            del changes["noise"]
        self.store.setValue(
            f"methods/{recipe.method.name}", json.dumps({"paper": recipe.paper, "changes": changes})
        )

    @property
    def recent(self) -> list[Path]:
        with suppress(ValueError, TypeError):
            return [Path(each) for each in json.loads(self.text("recent"))]
        return []

    def add_recent(self, path: Path) -> None:
        paths = list(dict.fromkeys([path, *self.recent]))[:MOST_RECENT]
        self.store.setValue("recent", json.dumps([str(each) for each in paths]))

    @property
    def folder(self) -> Path:
        """Where a file dialog starts."""
        return self.recent[0].parent if self.recent else Path.home()
