"""Turns a trained network into the shipped files."""

import csv
from pathlib import Path

import numpy as np
import torch
from model import Network

from workbench.arrays import Floats
from workbench.dsp import prior_network
from workbench.files import atomic

TOLERANCE = 0.01  # of the hints' size; the weights are stored in half precision


def write_weights(network: Network, planes: Floats, path: Path) -> None:
    """Refuses unless the shipped code, on the stored weights, makes of `planes` what `network` does."""
    stored = {name: values.numpy().astype(np.float16) for name, values in network.state_dict().items()}
    with torch.no_grad(), torch.compiler.set_stance("force_eager"):
        expected = network(torch.from_numpy(planes[None]))[0][0].numpy()
    error = np.linalg.norm(prior_network.Network(stored).hints(planes) - expected) / np.linalg.norm(expected)
    if not error < TOLERANCE:
        raise SystemExit(f"The shipped network differs from the trained one by {error:.2%}.")
    with atomic(path) as temporary:
        np.savez_compressed(temporary, allow_pickle=False, **stored)
    print(f"Wrote {path}; the shipped network agrees with the trained one to {error:.3%}.")


def write_credits(data: Path, path: Path) -> None:
    """Each recording's author and terms, from the data folder's credits.tsv."""
    with (data / "credits.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    columns = ("file", "author", "licence", "repository")
    lines = [columns, *([row[name] for name in columns] for row in rows)]
    with atomic(path) as temporary:
        temporary.write_text("".join("\t".join(line) + "\n" for line in lines), encoding="utf-8")
