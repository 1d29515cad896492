"""Other denoisers, each as a function of mono float samples and their rate.

They need `uv sync --group peers` and Debian's sox and ffmpeg."""

import subprocess
import tempfile
from functools import cache, partial
from importlib import import_module

import numpy as np
import soxr

import workbench
from workbench.methods import METHODS


def _whole(samples):
    return np.rint(samples * 32768).clip(-32768, 32767).astype(np.int16)


def _real(whole):
    return np.asarray(whole, np.float32) / 32768


def _piped(command, samples):
    done = subprocess.run(command, input=_whole(samples).tobytes(), capture_output=True, check=True)
    return _real(np.frombuffer(done.stdout, np.int16))


def _by_frames(samples, rate, own_rate, process):
    """For the peers that take 10 ms at a time, at one rate only."""
    whole = _whole(samples if rate == own_rate else soxr.resample(samples, rate, own_rate))
    size = own_rate // 100
    frames = np.pad(whole, (0, -len(whole) % size)).reshape(-1, size)
    done = _real(np.frombuffer(b"".join(map(process, frames)), np.int16))
    return done if rate == own_rate else soxr.resample(done, own_rate, rate)


def webrtc(samples, rate):
    from webrtc_noise_gain import AudioProcessor

    process = AudioProcessor(0, 3).Process10ms
    return _by_frames(samples, rate, 16000, lambda frame: process(frame.tobytes()).audio)


def rnnoise(samples, rate):
    from pyrnnoise import rnnoise as net

    state = net.create()
    try:
        return _by_frames(
            samples, rate, 48000, lambda frame: net.process_mono_frame(state, frame)[0].tobytes()
        )
    finally:
        net.destroy(state)


def sox(samples, rate):
    raw = ["-t", "s16", "-r", str(rate), "-c", "1", "-"]
    with tempfile.NamedTemporaryFile() as profile:
        _piped(["sox", *raw, "-n", "noiseprof", profile.name], samples[: round(0.15 * rate)])
        return _piped(["sox", "-D", *raw, *raw, "noisered", profile.name, "0.21"], samples)


def ffmpeg(samples, rate):
    raw = ["-f", "s16le", "-ar", str(rate), "-ac", "1"]
    return _piped(["ffmpeg", "-v", "error", *raw, "-i", "-", "-af", "afftdn=tn=1", *raw, "-"], samples)


def noisereduce(samples, rate):
    from noisereduce import reduce_noise

    return reduce_noise(y=samples, sr=rate)


@cache
def _logmmse():
    with np.errstate():  # importing it makes numpy raise on every floating-point event
        return import_module("logmmse").logmmse


def logmmse(samples, rate):
    return _real(_logmmse()(_whole(samples), rate))


def ours(name, samples, rate):
    return workbench.enhance(samples, rate, name).audio


PEERS = {
    "WebRTC": webrtc,
    "SoX": sox,
    "FFmpeg": ffmpeg,
    "noisereduce": noisereduce,
    "logmmse": logmmse,
    "RNNoise": rnnoise,
}
OURS = {name: partial(ours, name) for name in METHODS}


def markdown(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
