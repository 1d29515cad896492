"""Every method beside every peer, in one run: python -m tests.benchmarks.speed CORPUS

Speed is seconds of sound per second of wall time, from samples in memory to samples in memory, at best of
three. The sound is VoiceBank's noisy sentences, repeated, over faint hiss that fills the band. Linux only."""

import argparse
import math
import multiprocessing
import os
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import soundfile
import soxr

from tests.benchmarks.peers import OURS, PEERS, markdown

RATES = (8000, 16000, 48000)
SHARES = {"noisereduce": 1 / 4, "logmmse": 1 / 8, "RNNoise": 1 / 12}  # of the sound, for the slow peers


def sound(corpus, seconds, rate):
    files = sorted((corpus / "voicebank" / "noisy").iterdir())
    speech = np.concatenate([soundfile.read(path, dtype="float32")[0] for path in files])
    samples = soxr.resample(np.resize(speech, round(seconds * 16000)), 16000, rate)
    return samples + 0.002 * np.random.default_rng(0).standard_normal(len(samples), np.float32)


def speeds(corpus, names, seconds, repeats):
    """By name and rate. The tools take turns, so that a slow spell of the machine hits all alike."""
    best, tools = {}, OURS | PEERS
    for rate in RATES:
        samples = sound(corpus, seconds, rate)
        for name in names:
            tools[name](samples[:rate], rate)
        for name in names * repeats:
            clip = samples[: round(len(samples) * SHARES.get(name, 1))]
            started = time.perf_counter()
            tools[name](clip, rate)
            speed = len(clip) / rate / (time.perf_counter() - started)
            best[name, rate] = max(speed, best.get((name, rate), 0))
    return best


def on_cores(cores, *arguments):
    """In a new process, because libraries count the cores as they load."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores)
    try:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            return pool.submit(speeds, *arguments).result()
    finally:
        os.sched_setaffinity(0, before)


def cells(best, name):
    for rate in RATES:
        fastest = max(best.get((peer, rate), 0) for peer in PEERS)
        ratio = math.floor(10 * best[name, rate] / fastest) / 10 if fastest and name in OURS else None
        yield f"{best[name, rate]:.0f}" + ("" if ratio is None else f" ({ratio:.1f}×)")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--rows", nargs="+", choices=[*OURS, *PEERS], default=[*OURS, *PEERS])
    parser.add_argument("--seconds", type=float, default=120)
    parser.add_argument("--repeats", type=int, default=3)
    given = parser.parse_args()
    cores = os.sched_getaffinity(0)
    runs = {
        title: on_cores(chosen, given.corpus, given.rows, given.seconds, given.repeats)
        for title, chosen in ((f"{len(cores)} cores", cores), ("1 core", {min(cores)}))
    }
    header = ["", *(f"{rate // 1000} kHz, {title}" for title in runs for rate in RATES)]
    rows = [[name, *(cell for best in runs.values() for cell in cells(best, name))] for name in given.rows]
    print(markdown(header, rows))
    print("\nIn brackets: against the fastest peer in that column, rounded down.")


if __name__ == "__main__":
    main()
