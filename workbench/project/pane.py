"""What a pane holds: a sound from a file or from a method, and how it is shown."""

from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from workbench.audio.track import Track
from workbench.methods.recipe import Recipe
from workbench.project.result import Result


def estimates_pitch(recipe: Recipe) -> bool:
    """Only then do the user's pitch edits apply: other sources of pitch are there to compare with."""
    return recipe.pitch_source == "noisy"


def pitch_file(recipe: Recipe) -> Path | None:
    source = recipe.pitch_source
    return Path(source) if source and source not in recipe.settings.declarations()["pitch"].choices else None


@lru_cache(32)  # every header asks at each change of the panes
def _changes(recipe: Recipe) -> tuple[str, ...]:
    file = pitch_file(recipe)
    changes = recipe.changes | ({"pitch": file.name} if file else {})
    return tuple(f"{name}={value}" for name, value in changes.items())


@dataclass(eq=False, kw_only=True)
class Pane:
    layer: str = "result"  # a key of `layers.LAYERS`
    other: "Pane | None" = None  # what the difference layer subtracts
    overlays: set[str] = field(default_factory=set)
    problem: str = ""  # why the sound is not there, if it will not come by itself

    @property
    def title(self) -> str:
        raise NotImplementedError

    @property
    def detail(self) -> str:
        """What sets this pane apart from others of its title."""
        raise NotImplementedError

    @property
    def track(self) -> Track | None:
        """The sound, in the recording's rate and length. Parts of it may still be missing."""
        raise NotImplementedError


@dataclass(eq=False)
class FilePane(Pane):
    """The noisy recording, its clean reference, or another tool's output."""

    role: str  # "noisy", "reference" or "imported"
    path: Path
    loaded: Track | None = None
    delay_s: float = 0.0  # how late the file was, before it was aligned

    @property
    def title(self) -> str:
        return self.path.stem if self.role == "imported" else self.role.capitalize()

    @property
    def detail(self) -> str:
        source = "imported" if self.role == "imported" else self.path.name
        shown = self.delay_s or (self.role == "imported" and self.loaded)
        return f"{source} · delay of {1000 * self.delay_s:.1f} ms removed" if shown else source

    @property
    def track(self) -> Track | None:
        return self.loaded


@dataclass(eq=False)
class MethodPane(Pane):
    recipe: Recipe
    result: Result | None = None

    @property
    def title(self) -> str:
        return self.recipe.method.title

    @property
    def changes(self) -> list[str]:
        return list(_changes(self.recipe))

    @property
    def detail(self) -> str:
        return " · ".join(["paper preset" if self.recipe.paper else "default preset", *self.changes])

    @property
    def track(self) -> Track | None:
        return self.result.at_strength(self.recipe.settings.floor) if self.result else None
