"""A method with all its settings, and the ways to write that down."""

import re
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from workbench.errors import UsageError, WorkbenchError
from workbench.files import read_document, write_document
from workbench.methods import DEFAULT_METHOD, Method, find
from workbench.methods.base import MethodSettings

PRESET_VERSION = 1


@dataclass(frozen=True)
class Recipe:
    method: Method
    settings: MethodSettings
    paper: bool = False  # whether the settings started from the paper's, not from the defaults

    @classmethod
    def of(cls, name: str, paper: bool = False) -> "Recipe":
        method = find(name)
        return cls(method, method.module.PAPER if paper else method.module.DEFAULTS, paper)

    @classmethod
    def parse(cls, spec: str | None = None, preset: str | Path | None = None) -> "Recipe":
        """`spec` is like "m-sd:beta=0.7,pitch=clean"; `preset` is "paper" or a preset file."""
        name, _, assignments = (part.strip() for part in (spec or "").partition(":"))
        if preset in (None, "paper"):
            recipe = cls.of(name or DEFAULT_METHOD, paper=preset == "paper")
        else:
            recipe = cls.load(Path(preset or ""))
            if name and find(name) != recipe.method:
                raise UsageError(f"The preset {preset} is for {recipe.method.name}, not for {name}.")
        # A comma only separates before the next name=, so that a file's name may hold one.
        for assignment in filter(None, re.split(r",\s*(?=\w+\s*=)", assignments)):
            key, equals, value = assignment.partition("=")
            if not equals:
                raise UsageError(f"Write a setting as name=value, not as {assignment!r}.")
            recipe = recipe.changed(**{key.strip(): value.strip()})
        return recipe

    def changed(self, /, **values: Any) -> "Recipe":
        return replace(self, settings=self.settings.changed(**values))

    @property
    def unlimited(self) -> "Recipe":
        """At full strength. Any other is this one's result with some of the input mixed back in."""
        return self.changed(max_reduction_db=None)

    @property
    def pitch_source(self) -> str | None:
        """The setting `pitch`, or None for a method that follows none."""
        return getattr(self.settings, "pitch", None)

    @property
    def changes(self) -> dict[str, str]:
        """The settings that differ from the preset's, as text."""
        declared = self.settings.declarations()
        differences = self.settings.differences(Recipe.of(self.method.name, self.paper).settings)
        return {name: declared[name].text(value) for name, value in differences.items()}

    @property
    def spec(self) -> str:
        """What `parse` turns back into this recipe, given the same preset."""
        assignments = ",".join(f"{name}={value}" for name, value in self.changes.items())
        return f"{self.method.name}:{assignments}".removesuffix(":")

    def to_json(self) -> dict[str, Any]:
        """Every setting is stored, so that a later change of the defaults does not alter it."""
        return {"method": self.method.name, "paper": self.paper, "settings": asdict(self.settings)}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Recipe":
        return cls.of(stored["method"], bool(stored["paper"])).changed(**stored["settings"])

    def save(self, path: Path) -> None:
        write_document(path, "preset", PRESET_VERSION, self.to_json())

    @classmethod
    def load(cls, path: Path) -> "Recipe":
        document = read_document(path, "preset", PRESET_VERSION)
        try:
            return cls.from_json(document)
        except UsageError as error:
            raise WorkbenchError(f"The preset {path} cannot be used. {error}") from error
        except (KeyError, TypeError, AttributeError) as error:
            raise WorkbenchError(f"The preset {path} lacks its method, paper or settings entry.") from error
