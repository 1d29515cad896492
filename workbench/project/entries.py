"""Reading stored values that may be damaged, with a complaint that names the entry."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, NoReturn

_LARGEST = 1e7  # seconds or hertz


@dataclass(frozen=True)
class Entry:
    """A part of a JSON document. Its methods raise ValueError."""

    value: Any
    name: str = ""

    def refuse(self, wanted: str) -> NoReturn:
        raise ValueError(f"{self.name} must be {wanted}" if self.given else f"{self.name} is missing")

    @property
    def given(self) -> bool:
        return self.value is not None

    def __getitem__(self, key: str) -> "Entry":
        return Entry(self.table().get(key), f"{self.name}.{key}".removeprefix("."))

    def table(self) -> dict[str, Any]:
        return self.value if isinstance(self.value, dict) else self.refuse("an object")

    def each(self) -> list["Entry"]:
        """A list that is left out is empty."""
        if self.given and not isinstance(self.value, list):
            self.refuse("a list")
        return [Entry(value, f"{self.name}[{index}]") for index, value in enumerate(self.value or [])]

    def text(self) -> str:
        return self.value if isinstance(self.value, str) else self.refuse("text")

    def choice(self, choices: Collection[str]) -> str:
        return self.value if self.text() in choices else self.refuse(f"one of {', '.join(choices)}")

    def whole(self, low: int, high: int) -> int:
        fits = type(self.value) is int and low <= self.value <= high
        return self.value if fits else self.refuse(f"a whole number from {low} to {high}")

    def number(self) -> float:
        fits = type(self.value) in (int, float) and 0 <= self.value <= _LARGEST
        return float(self.value) if fits else self.refuse(f"a number from 0 to {_LARGEST:.0f}")

    def pair(self) -> tuple[float, float]:
        numbers = [each.number() for each in self.each()]
        return (numbers[0], numbers[1]) if len(numbers) == 2 else self.refuse("two numbers")

    def span(self, least: float = 0.0) -> tuple[float, float]:
        low, high = self.pair()
        return (low, high) if high - low >= least else self.refuse("two rising numbers")
