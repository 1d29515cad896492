"""Where a time or a frequency lies on a pane. All panes of one size share one canvas, so they agree."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.project.recording import Range

_MEL_CORNER_HZ = 700.0


@dataclass(frozen=True)
class Canvas:
    """Pixels count from the picture's top left. The methods take numbers or arrays."""

    time: Range
    band: Range
    mel: bool
    width: float
    height: float
    ratio: float = 1.0  # device pixels to one of these
    titled: bool = False  # its axes have titles that give the units, so their ticks are bare numbers

    def x(self, seconds: Any) -> Any:
        return (seconds - self.time[0]) / (self.time[1] - self.time[0]) * self.width

    def seconds(self, x: Any) -> Any:
        return self.time[0] + x / self.width * (self.time[1] - self.time[0])

    def y(self, hz: Any) -> Any:
        low, high = map(self._warp, self.band)
        return (high - self._warp(hz)) / (high - low) * self.height

    def hz(self, y: Any) -> Any:
        low, high = map(self._warp, self.band)
        warped = high - y / self.height * (high - low)
        return _MEL_CORNER_HZ * np.expm1(warped) if self.mel else warped

    @property
    def device_size(self) -> tuple[int, int]:
        return max(1, round(self.width * self.ratio)), max(1, round(self.height * self.ratio))

    def _warp(self, hz: Any) -> Any:
        return np.log1p(hz / _MEL_CORNER_HZ) if self.mel else hz
