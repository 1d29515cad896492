"""The tables of docs/model-card.md: python -m tests.benchmarks.auto CORPUS

Each cell is PESQ (MOS-LQO) / STOI / SI-SDR in dB, as means."""

import argparse
from collections import defaultdict
from io import BytesIO
from pathlib import Path

import numpy as np
import scipy.signal
import soundfile
import soxr

import workbench
from tests.benchmarks.peers import markdown
from tests.benchmarks.quality import MEASURES, SETS
from workbench.measures.scoring import score

CHILD_SHIFT = 1.5  # of pitch and formants alike
REVERBERATION_S = 0.6


def recordings(folder):
    """(condition, clean, noisy, rate) for each noisy file."""
    for path in sorted(path for path in (folder / "noisy").rglob("*") if path.suffix in (".flac", ".wav")):
        noisy, rate = soundfile.read(path, dtype="float32")
        yield path.parent.name, soundfile.read(folder / "clean" / path.name, dtype="float32")[0], noisy, rate


def scores(cases, method, measures=MEASURES):
    """(cases, measures), for (clean, noisy, rate); with no method, of the input itself."""
    rows = []
    for clean, noisy, rate in cases:
        processed = workbench.enhance(noisy, rate, method).audio if method else noisy
        rows.append([each.value for each in score(clean, processed, rate, measures).values()])
    return np.array(rows)


def cell(values):
    means = values.mean(axis=0)
    return " / ".join(f"{mean:.{digits}f}" for mean, digits in zip(means, (2, 3, 1), strict=True))


def as_child(clean, noisy, rate):
    child = soxr.resample(clean, rate * CHILD_SHIFT, rate)
    return child, child + (noisy - clean)[: len(child)], rate


def in_room(clean, noisy, rate):
    """As much reflected sound as direct. The reference is the voice in the room."""
    time = np.arange(round(REVERBERATION_S * rate)) / rate
    response = np.random.default_rng(0).standard_normal(len(time)) * 10 ** (-3 * time / REVERBERATION_S)
    response /= np.linalg.norm(response)
    response[0] = 1
    voice = scipy.signal.fftconvolve(clean, response / np.sqrt(2))[: len(clean)].astype(np.float32)
    return voice, voice + noisy - clean, rate


def by_telephone(clean, noisy, rate):
    """Voice and noise go through GSM 06.10. The reference is the voice before the codec."""
    clean, noisy = (soxr.resample(each * 0.5 / np.abs(noisy).max(), rate, 8000) for each in (clean, noisy))
    file = BytesIO()
    soundfile.write(file, noisy, 8000, "GSM610", format="WAV")
    file.seek(0)
    return clean, soundfile.read(file, len(clean), dtype="float32")[0], 8000


VOICES = {"as a child": as_child, "in a room": in_room, "by telephone": by_telephone}


def conditions(sets):
    rows = []
    for title, found in sets.items():
        groups = defaultdict(list)
        for condition, *case in found:
            groups[condition].append(case)
        results = {name: (scores(cases, None), scores(cases, "auto")) for name, cases in groups.items()}
        whole = tuple(np.concatenate(side) for side in zip(*results.values(), strict=True))
        for name, (before, after) in ({"all": whole} | (results if len(results) > 1 else {})).items():
            worse = " / ".join(map(str, (after < before).sum(axis=0)))
            rows.append([f"{title}, {name}", cell(before), cell(after), f"{worse} of {len(before)}"])
        clean = scores(_noiseless(found), "auto")
        rows.append([f"{title}, clean", "", cell(clean), f"lowest PESQ {clean[:, 0].min():.2f}"])
    return ["", "Input", "auto", "Files made worse"], rows


def voices(sets):
    rows = []
    for title, found in sets.items():
        noisy = [case for _, *case in found[:: max(1, len(found) // 32)]]
        for name, change in VOICES.items():
            for kind, cases in (("noisy", noisy), ("no noise", _noiseless(found))):
                changed = [change(*case) for case in cases]
                stoi = (f"{scores(changed, method, ['stoi']).mean():.3f}" for method in (None, "auto"))
                rows.append([f"{title}, {name}, {kind}", *stoi])
    return ["", "STOI of the input", "STOI after auto"], rows


def trackers(sets):
    methods = [f"{name}{noise}" for name in ("m-spu", "m-sd", "em") for noise in ("", ":noise=learned")]
    cases = [[case for _, *case in found] for found in sets.values()]
    return ["", *sets], [
        [f"`{method}`", *(cell(scores(each, method)) for each in cases)] for method in methods
    ]


def _noiseless(found):
    return list({clean.tobytes(): (clean, clean, rate) for _, clean, _, rate in found}.values())


TABLES = {table.__name__: table for table in (conditions, voices, trackers)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=list(TABLES))
    given = parser.parse_args()
    corpus = {title: list(recordings(given.corpus / folder)) for title, folder in SETS.items()}
    for table in given.tables:
        print(markdown(*TABLES[table](corpus)), end="\n\n", flush=True)
