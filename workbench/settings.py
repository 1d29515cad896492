"""Settings are declared once. Forms, the command line, validation, stored files and docs all read this."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any, Self

from workbench.errors import UsageError


@dataclass(frozen=True)
class Declaration:
    """What one setting means and which values it takes."""

    label: str
    help: str
    low: float | None = None
    high: float | None = None
    unit: str = ""
    choices: Mapping[str, str] = field(default_factory=dict)  # value → its plain name
    other: str = ""  # the form of any text that is accepted besides the choices
    unset: str = ""  # the word for None, where a number may be left out

    @property
    def whole(self) -> bool:
        return isinstance(self.low, int) and isinstance(self.high, int)

    @property
    def accepted(self) -> str:
        if self.choices:
            return " or ".join(filter(None, [", ".join(self.choices), self.other]))
        kind = "a whole number" if self.whole else "a number"
        span = f"{kind} from {self.low:g} to {self.high:g} {self.unit}".strip()
        return f"{span}, or {self.unset}" if self.unset else span

    def check(self, name: str, value: Any) -> Any:
        """The value in its proper type, be it given as that or as text."""
        refusal = UsageError(f"{name} must be {self.accepted}, not {value!r}.")
        if self.low is None or self.high is None:
            if isinstance(value, str) and (value in self.choices or (self.other and value)):
                return value
            raise refusal
        if self.unset and value in (None, self.unset):
            return None
        try:
            number = float(value)
        except (TypeError, ValueError, OverflowError):
            raise refusal from None
        if not self.low <= number <= self.high or (self.whole and not number.is_integer()):
            raise refusal
        return int(number) if self.whole else number

    def text(self, value: Any) -> str:
        """The value as `check` reads it."""
        return self.unset if value is None else str(value).removesuffix(".0" if self.low is not None else "")


def setting(default: Any, low: float | None = None, high: float | None = None, **declared: Any) -> Any:
    """A dataclass field with its `Declaration`. Two int limits make it a whole number."""
    return field(default=default, metadata={"declaration": Declaration(low=low, high=high, **declared)})


@dataclass(frozen=True)
class Declared:
    """Base of every group of settings: frozen, and valid once it exists."""

    def __post_init__(self) -> None:
        for name, declaration in self.declarations().items():
            object.__setattr__(self, name, declaration.check(name, getattr(self, name)))

    @classmethod
    def declarations(cls) -> dict[str, Declaration]:
        return {each.name: each.metadata["declaration"] for each in fields(cls)}

    def changed(self, /, **values: Any) -> Self:
        known = self.declarations()
        for name in values:
            if name not in known:
                raise UsageError(f"There is no setting {name!r}; the settings are {', '.join(known)}.")
        return replace(self, **values)

    def differences(self, other: "Declared") -> dict[str, Any]:
        """The values here that are not those of `other`."""
        return {name: value for name, value in asdict(self).items() if value != getattr(other, name)}
