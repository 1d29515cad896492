"""Trains the learned prior and writes its weights. Run again with the same checkpoint to go on from there.

python packaging/training/train.py DATA --seed 0"""

import argparse
import time
from pathlib import Path

import numpy as np
import torch
from export import write_credits, write_weights
from filtering import Filtered, parts
from losses import WEIGHTS, distances
from mixtures import FRAMING, Mixer
from model import Network
from muon import Muon
from sounds import Sounds

from workbench.dsp.prior_features import describe
from workbench.files import atomic

CUTS, CUTS_AT_ONCE = 20, 10  # a step is taken in parts that fit the processor's cache
WARM_UP, DECAYING_SHARE = 100, 0.75
CHECKPOINT_STEPS = 200


class Trainer:
    def __init__(self) -> None:
        self.network, self.average, self.step = Network(), Network(), 0
        weights = list(self.network.parameters())
        large = {each for each in weights if each.ndim == 2 and min(each.shape) > 100}
        self.optimisers = [
            Muon([each for each in weights if each in large], lr=0.008, weight_decay=0.03),
            torch.optim.AdamW(
                [each for each in weights if each not in large], 0.004, (0.9, 0.98), fused=True
            ),
        ]

    def learn(self, mixer: Mixer, steps: int) -> torch.Tensor:
        """One step; returns the terms of the loss."""
        terms = torch.zeros(len(WEIGHTS))
        for noisy, clean in zip(
            *(np.split(each, CUTS // CUTS_AT_ONCE) for each in mixer.batch(CUTS)), strict=True
        ):
            planes = np.stack([describe(cut, FRAMING) for cut in noisy])
            with torch.autocast("cpu", torch.bfloat16):
                outputs = self.network(torch.from_numpy(planes))
            part = distances(Filtered.apply(noisy, planes, *outputs), parts(clean)) * CUTS_AT_ONCE / CUTS
            (part @ torch.tensor(list(WEIGHTS.values()))).backward()
            terms += part.detach()
        self.step += 1
        pace = min(1, self.step / WARM_UP, (1 - (self.step - 1) / steps) / DECAYING_SHARE)
        norm = torch.nn.utils.clip_grad_norm_(self.network.parameters(), 2.0, foreach=True)
        for optimiser in self.optimisers:
            for group in optimiser.param_groups:
                group["lr"] = optimiser.defaults["lr"] * pace
            if norm.isfinite():
                optimiser.step()
            optimiser.zero_grad()
        if self.step % 5 == 0:
            for mean, weights in zip(self.average.parameters(), self.network.parameters(), strict=True):
                mean.data.lerp_(weights.data, max(0.01, min(1, 50 / self.step)))
        return terms

    def save(self, path: Path) -> None:
        states = [each.state_dict() for each in (self.network, self.average, *self.optimisers)]
        with atomic(path) as temporary:
            torch.save({"step": self.step, "states": states}, temporary)

    def load(self, path: Path) -> None:
        stored = torch.load(path, weights_only=True)
        self.step = stored["step"]
        for each, state in zip((self.network, self.average, *self.optimisers), stored["states"], strict=True):
            each.load_state_dict(state)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "data", type=Path, help="a folder with speech/ and noise/, as 16 kHz mono .ogg, and credits.tsv"
    )
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--steps", type=int, default=24500)
    parser.add_argument("--checkpoint", type=Path, default=Path("build/prior.checkpoint"))
    parser.add_argument("--out", type=Path, default=Path(__file__).parents[2] / "resources")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(arguments.seed)
    trainer = Trainer()
    if arguments.checkpoint.exists():
        trainer.load(arguments.checkpoint)
    arguments.checkpoint.parent.mkdir(parents=True, exist_ok=True)
    mixer = Mixer(
        Sounds(arguments.data, validation=False), np.random.default_rng([arguments.seed, trainer.step])
    )
    while trainer.step < arguments.steps:
        count = min(CHECKPOINT_STEPS, arguments.steps - trainer.step)
        terms = sum(trainer.learn(mixer, arguments.steps) for _ in range(count)) / count
        trainer.save(arguments.checkpoint)
        losses = (f"{name} {term:.4f}" for name, term in zip(WEIGHTS, terms, strict=True))
        print(time.strftime("%X"), trainer.step, *losses, flush=True)
    write_weights(trainer.average, describe(mixer.batch(1)[0][0], FRAMING), arguments.out / "prior.npz")
    write_credits(arguments.data, arguments.out / "prior-credits.tsv")


if __name__ == "__main__":
    main()
