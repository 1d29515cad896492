"""Muon (Jordan et al., 2024): momentum, made orthogonal before it is applied."""

from collections import defaultdict
from collections.abc import Iterable

import torch
from torch import Tensor


class Muon(torch.optim.Optimizer):
    """Unlike PyTorch's own, it treats matrices of one shape together, which is quicker on a CPU."""

    def __init__(self, matrices: Iterable[Tensor], lr: float, weight_decay: float) -> None:
        by_shape = defaultdict(list)
        for matrix in matrices:
            by_shape[matrix.shape].append(matrix)
        super().__init__([{"params": each} for each in by_shape.values()], {"lr": lr, "decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:
        for group in self.param_groups:
            matrices = group["params"]
            gradients = torch.stack([matrix.grad for matrix in matrices])
            momentum = self.state[matrices[0]].setdefault("momentum", torch.zeros_like(gradients))
            updates = _orthogonal(gradients.lerp_(momentum.lerp_(gradients, 0.05), 0.95))
            rows, columns = matrices[0].shape
            for matrix, update in zip(matrices, updates.float(), strict=True):
                matrix.mul_(1 - group["lr"] * group["decay"])
                matrix.sub_(update, alpha=group["lr"] * max(1, rows / columns) ** 0.5)


def _orthogonal(matrices: Tensor) -> Tensor:
    if matrices.shape[1] > matrices.shape[2]:
        return _orthogonal(matrices.mT).mT
    result = (matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-9)).bfloat16().contiguous()
    for _ in range(5):
        gram = result @ result.mT
        result = torch.baddbmm(
            result, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), result, beta=3.4445
        )
    return result
