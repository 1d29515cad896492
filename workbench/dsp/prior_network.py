"""The learned prior's network. docs/model-card.md describes it, and packaging/training/ makes its weights."""

from collections.abc import Mapping
from functools import cache

import numpy as np
from numpy import float32 as f32

from workbench.arrays import Floats
from workbench.bundled import RESOURCES
from workbench.dsp.dense import dense, panels
from workbench.dsp.jit import kernel
from workbench.dsp.prior_features import CELLS
from workbench.dsp.prior_filter import HINTS, refine

WEIGHTS_FILE = RESOURCES / "prior.npz"
WIDTH, HIDDEN, SPAN = 144, 160, 5
LEVELS = (2, 2, 1, 1)  # blocks on the way down, and again on the way up, at 16, 32, 64 and 128 ms
SEEN = 4  # the planes that the blocks see; the rest go to the filter stage alone


class Network:
    """Gated blocks over whole frames, in a U over time; then the filter stage, cell by cell."""

    def __init__(self, weights: Mapping[str, Floats]) -> None:
        self._weights = {name: values.astype(f32) for name, values in weights.items()}
        for name, values in self._weights.items():
            if name.rpartition(".")[2] in ("entry", "widen", "narrow", "exit"):
                self._weights[name] = panels(values)

    def hints(self, planes: Floats) -> Floats:
        weights = self._weights
        state, hints, *scratch = (
            np.empty((len(planes), columns), f32)
            for columns in (WIDTH, HINTS * CELLS, WIDTH, 2 * HIDDEN, HIDDEN)
        )
        dense(planes.reshape(len(planes), -1), weights["entry"], weights["entry_bias"][None], state)
        self._level(state, range(2 * sum(LEVELS)), LEVELS, scratch)
        _normalise(state, scratch[0])
        dense(scratch[0], weights["exit"], weights["exit_bias"][None], hints)
        return hints

    def taps(self, planes: Floats) -> Floats:
        """From `prior_features.describe` to what `prior_filter.apply_taps` takes."""
        cell_weights = (self._weights[f"cell_{name}"] for name in ("widen", "bias", "narrow"))
        return refine(planes, self.hints(planes), *cell_weights)

    def _level(self, state: Floats, blocks: range, levels: tuple[int, ...], scratch: list[Floats]) -> None:
        count = levels[0]
        for block in blocks[:count]:
            self._block(state, block, scratch)
        if levels[1:]:
            pairs = state.reshape(-1, 2, WIDTH)
            coarse = f32(0.5) * (pairs[:, 0] + pairs[:, 1])
            changed = coarse.copy()
            self._level(changed, blocks[count:-count], levels[1:], scratch)
            changed -= coarse
            pairs += changed[:, None]
        for block in blocks[-count:]:
            self._block(state, block, scratch)

    def _block(self, state: Floats, block: int, scratch: list[Floats]) -> None:
        widen, bias, taps, narrow = (
            self._weights[f"blocks.{block}.{name}"] for name in ("widen", "bias", "taps", "narrow")
        )
        normalised, wide, gated = (each[: len(state)] for each in scratch)
        _normalise(state, normalised)
        dense(normalised, widen, np.zeros_like(wide[:1]), wide)
        _gate(wide, bias, taps, gated)
        dense(gated, narrow, state, state)


@cache
def shipped() -> Network:
    with np.load(WEIGHTS_FILE, allow_pickle=False) as weights:
        return Network(weights)


@kernel
def _normalise(state: Floats, normalised: Floats) -> None:
    for m in range(len(state)):
        row, out, squares = state[m], normalised[m], f32(0)
        for n in range(WIDTH):
            squares += row[n] * row[n]
        scale = f32(1) / np.sqrt(squares / f32(WIDTH) + f32(1e-5))
        for n in range(WIDTH):
            out[n] = row[n] * scale


@kernel
def _gate(wide: Floats, bias: Floats, taps: Floats, gated: Floats) -> None:
    """The first half of `wide`, times the second after a filter over time and a ReLU."""
    gate = np.empty(HIDDEN, f32)
    for m in range(len(wide)):
        for n in range(HIDDEN):
            gate[n] = bias[1, n]
        for other in range(max(0, m - SPAN // 2), min(len(wide), m + SPAN // 2 + 1)):
            row, weights = wide[other], taps[other - m + SPAN // 2]
            for n in range(HIDDEN):
                gate[n] += weights[n] * row[HIDDEN + n]
        row, out = wide[m], gated[m]
        for n in range(HIDDEN):
            out[n] = (row[n] + bias[0, n]) * max(gate[n], f32(0))
