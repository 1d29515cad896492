"""The network in PyTorch; workbench/dsp/prior_network.py runs the same one from the exported weights."""

import torch
from torch import Tensor, nn
from torch.nn.functional import linear, pad, relu

from workbench.dsp.prior_features import CELLS
from workbench.dsp.prior_filter import HINTS, INPUTS, TAPS, UNITS
from workbench.dsp.prior_network import HIDDEN, LEVELS, SEEN, SPAN, WIDTH


def _weights(rows: int, columns: int, scale: float = 1.0) -> nn.Parameter:
    return nn.Parameter(torch.randn(rows, columns) * scale / columns**0.5)


def _normalised(state: Tensor) -> Tensor:
    return state * torch.rsqrt(state.square().mean(-1, keepdim=True) + 1e-5)


@torch.compile(dynamic=False)
def _block(state: Tensor, widen: Tensor, bias: Tensor, taps: Tensor, narrow: Tensor) -> Tensor:
    values, gates = linear(_normalised(state), widen).chunk(2, -1)
    gates, frames = pad(gates, (0, 0, SPAN // 2, SPAN // 2)), state.shape[1]
    filtered = bias[1] + sum(gates[:, tap : tap + frames] * taps[tap] for tap in range(SPAN))
    return state + linear((values + bias[0]) * relu(filtered), narrow)


class Block(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.widen, self.narrow = _weights(2 * HIDDEN, WIDTH), _weights(WIDTH, HIDDEN, 0.3)
        self.bias = nn.Parameter(torch.tensor([[0.5], [0.0]]).repeat(1, HIDDEN))
        self.taps = nn.Parameter(0.3 * torch.randn(SPAN, HIDDEN) + 0.5 * torch.eye(SPAN)[SPAN // 2, :, None])

    def forward(self, state: Tensor) -> Tensor:
        return _block(state, self.widen, self.bias, self.taps, self.narrow)


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.entry, self.entry_bias = _weights(WIDTH, SEEN * CELLS), nn.Parameter(torch.zeros(WIDTH))
        self.blocks = nn.ModuleList(Block() for _ in range(2 * sum(LEVELS)))
        self.exit, self.exit_bias = (
            _weights(HINTS * CELLS, WIDTH, 0.3),
            nn.Parameter(torch.zeros(HINTS * CELLS)),
        )
        self.cell_widen = _weights(2 * UNITS, INPUTS)
        self.cell_bias = nn.Parameter(torch.zeros(2 * UNITS, CELLS))
        self.cell_narrow = _weights(TAPS, UNITS, 0.1)

    def forward(self, planes: Tensor) -> tuple[Tensor, ...]:
        """From (cuts, frames, PLANES, CELLS), the hints and the weights that `prior_filter.refine` takes."""
        state = linear(planes[:, :, :SEEN].flatten(2), self.entry, self.entry_bias).float()
        state = self._level(state, list(self.blocks), LEVELS)
        hints = linear(_normalised(state), self.exit, self.exit_bias).float()
        return hints, self.cell_widen, self.cell_bias, self.cell_narrow

    def _level(self, state: Tensor, blocks: list[Block], levels: tuple[int, ...]) -> Tensor:
        count = levels[0]
        for block in blocks[:count]:
            state = block(state)
        if levels[1:]:
            pairs = state.unflatten(1, (-1, 2))
            coarse = pairs.mean(2)
            state = (
                pairs + (self._level(coarse, blocks[count:-count], levels[1:]) - coarse)[:, :, None]
            ).flatten(1, 2)
        for block in blocks[-count:]:
            state = block(state)
        return state
