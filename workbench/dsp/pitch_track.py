"""A pitch track, wherever it came from."""

from dataclasses import dataclass

import numpy as np

from workbench.arrays import Doubles, Floats


@dataclass(frozen=True, eq=False)
class PitchTrack:
    times: Doubles  # seconds, rising
    hz: Floats  # NaN where unvoiced

    def at(self, times: Doubles) -> Floats:
        """The pitch at other times: voiced where the nearest point is, and unvoiced beyond the ends."""
        voiced = self.hz > 0
        if not voiced.any():
            return np.full(len(times), np.nan, np.float32)
        reach = np.median(np.diff(self.times)) if len(self.times) > 1 else 0.0
        edges = np.concatenate([[self.times[0] - reach], self.times, [self.times[-1] + reach]])
        nearly_voiced = np.interp(times, edges, np.concatenate([[0], voiced, [0]])) >= 0.5
        hz = np.interp(times, self.times[voiced], self.hz[voiced])
        return np.where(nearly_voiced, hz, np.nan).astype(np.float32)
