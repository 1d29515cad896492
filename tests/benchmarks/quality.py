"""PESQ, STOI and SI-SDR of the methods and their peers: python -m tests.benchmarks.quality CORPUS

PESQ is MOS-LQO, narrow-band on NOIZEUS and wide-band on VoiceBank. A peer's delay is undone first."""

import argparse
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import soundfile

from tests.benchmarks.peers import OURS, PEERS, markdown
from workbench.audio.track import ArrayTrack
from workbench.dsp.align import delay
from workbench.engine import CORES
from workbench.measures.scoring import score

SETS = {"NOIZEUS": "noizeus", "VoiceBank": "voicebank"}
MEASURES = {"pesq": ("PESQ", 2), "stoi": ("STOI", 3), "si_sdr": ("SI-SDR, dB", 1)}
TOOLS = {"noisy": lambda samples, rate: samples} | OURS | PEERS


def scores(name, folder, path):
    noisy, rate = soundfile.read(path, dtype="float32")
    clean, _ = soundfile.read(folder / "clean" / path.name, dtype="float32")
    processed = np.asarray(TOOLS[name](noisy, rate), np.float32)
    late = delay(noisy, processed, rate) if name in PEERS else 0
    found = score(clean, ArrayTrack(processed, rate).read(late, late + len(clean))[:, 0], rate, MEASURES)
    if reasons := [each.reason for each in found.values() if each.reason]:
        raise RuntimeError(f"{name} on {path}: {reasons[0]}")
    return [found[measure].value for measure in MEASURES]


def cells(name, folder, threads):
    files = sorted(path for path in (folder / "noisy").rglob("*") if path.suffix in (".flac", ".wav"))
    with ThreadPoolExecutor(threads) as pool:
        means = np.mean(list(pool.map(partial(scores, name, folder), files)), axis=0)
    return [f"{mean:.{decimals}f}" for mean, (_, decimals) in zip(means, MEASURES.values(), strict=True)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--rows", nargs="+", choices=TOOLS, default=list(TOOLS))
    parser.add_argument("--threads", type=int, default=CORES)
    given = parser.parse_args()
    header = ["", *(f"{title} {measure}" for title in SETS for measure, _ in MEASURES.values())]
    rows = [
        [name, *(cell for each in SETS.values() for cell in cells(name, given.corpus / each, given.threads))]
        for name in given.rows
    ]
    print(markdown(header, rows))


if __name__ == "__main__":
    main()
