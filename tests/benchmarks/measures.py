"""The figures in docs/measures.md: python -m tests.benchmarks.measures CORPUS"""

import sys
import time
from pathlib import Path

import numpy as np
import soundfile
import soxr
from pystoi import stoi
from threadpoolctl import threadpool_limits

from workbench.measures import BY_PESQ, MEASURES
from workbench.measures.scoring import score

NAMES = ["seg_snr", "fw_seg_snr", "llr", "wss", "stoi", "pesq", "csig", "cbak", "covl"]
PUBLISHED = {  # by the pysepm project, for its example files
    file: dict(zip(NAMES, values, strict=True))
    for file, values in {
        "noisy": [-0.216862, 5.677122, 1.253077, 44.698614, 0.838921, 1.162418, 2.0380, 1.8631, 1.5433],
        "processed": [-1.203371, 3.701892, 1.604418, 66.795482, 0.661152, 1.059470, 1.0, 1.5970, 1.0],
    }.items()
}
OUR_OWN = [name for name in MEASURES if name not in BY_PESQ]


def read_pair(corpus, *names):
    (clean, rate), (other, _) = (soundfile.read(corpus / f"{name}.flac", dtype="float32") for name in names)
    return clean, other, rate


def cpu_ms(function, *arguments):
    times = []
    for _ in range(5):
        start = time.process_time()
        function(*arguments)
        times.append(time.process_time() - start)
    return 1000 * min(times)


def published(corpus):
    print("| File | |", " | ".join(MEASURES[name].title for name in NAMES), "|")
    random = np.random.default_rng(0)
    for file, values in PUBLISHED.items():
        *pair, rate = read_pair(corpus, "measures/clean", f"measures/{file}")
        ours = [each.value for each in score(*pair, rate, NAMES).values()]
        rounded = [[each + random.uniform(-0.5, 0.5, len(each)) / 32768 for each in pair] for _ in range(5)]
        moved = [[each.value for each in score(*again, rate, NAMES).values()] for again in rounded]
        rows = {
            "published": values.values(),
            "ours": ours,
            "half a bit": np.abs(np.array(moved) - ours).max(0),
        }
        for label, row in rows.items():
            print(f"| {file} | {label} |", " | ".join(f"{value:.4f}" for value in row), "|")


def against_pystoi(corpus):
    for name, noisy in (("noizeus", "noisy/babble_5dB"), ("voicebank", "noisy")):
        stems = [path.stem for path in (corpus / name / noisy).glob("*.flac")]
        pairs = [read_pair(corpus / name, f"clean/{stem}", f"{noisy}/{stem}") for stem in stems]
        worst = max(abs(score(*pair, ["stoi"])["stoi"].value - stoi(*pair)) for pair in pairs)
        print(f"STOI differs from pystoi by at most {worst:.5f} on {len(pairs)} files of {name}")


def speed(corpus):
    from pesq import pesq

    print("| Rate | Our ten measures | PESQ alone |")
    *pair, rate = read_pair(corpus, "measures/clean", "measures/noisy")
    for new_rate, pesq_rate, mode in ((8000, 8000, "nb"), (16000, 16000, "wb"), (48000, 16000, "wb")):
        ours = cpu_ms(score, *(soxr.resample(each, rate, new_rate) for each in pair), new_rate, OUR_OWN)
        theirs = cpu_ms(pesq, pesq_rate, *(soxr.resample(each, rate, pesq_rate) for each in pair), mode)
        print(f"| {new_rate // 1000} kHz | {ours:.0f} ms | {theirs:.0f} ms |")


if __name__ == "__main__":
    with threadpool_limits(1):
        for part in (published, against_pystoi, speed):
            part(Path(sys.argv[1]))
            print()
