"""Makes resources/demo-clean.flac and demo-noisy.flac. Both are synthetic.

The voice is Piper's en_US-john-medium, which is in the public domain. Piper varies a little from run to run.

    pip install piper-tts huggingface_hub soundfile soxr
    python packaging/make_demo.py
"""

from pathlib import Path

import numpy as np
import soundfile
import soxr
from huggingface_hub import hf_hub_download
from piper import PiperVoice, SynthesisConfig

SENTENCE = "We were all alone by the river on a warm and lazy June morning."
VOICE = "en/en_US/john/medium/en_US-john-medium.onnx"
RATE, LEAD_IN_S, TAIL_S, SNR_DB, PEAK = 16_000, 0.6, 0.25, 5.0, 0.7


def speak():
    model, config = (hf_hub_download("rhasspy/piper-voices", VOICE + end) for end in ("", ".json"))
    chunks = list(PiperVoice.load(model, config).synthesize(SENTENCE, SynthesisConfig(length_scale=1.0)))
    speech = np.concatenate([chunk.audio_float_array for chunk in chunks])
    speech = soxr.resample(speech, chunks[0].sample_rate, RATE)
    sounding = np.flatnonzero(np.abs(speech) > 0.01)
    return speech[max(0, sounding[0] - RATE // 100) : sounding[-1] + RATE // 20]


def room_noise(frames):
    """Hiss, with a ventilation's rumble under it and a slow swell."""
    hz = np.fft.rfftfreq(frames, 1 / RATE)
    shape = (0.08 + 1 / np.sqrt(1 + (hz / 500) ** 2)) * hz / np.hypot(hz, 50)
    noise = np.fft.irfft(np.fft.rfft(np.random.default_rng(1).standard_normal(frames)) * shape, frames)
    return noise * (1 + 0.08 * np.sin(2 * np.pi * 0.4 * np.arange(frames) / RATE))


def main():
    speech = speak()
    clean = np.pad(speech, (round(LEAD_IN_S * RATE), round(TAIL_S * RATE)))
    noise = room_noise(len(clean))
    noisy = clean + noise * speech.std() / noise.std() * 10 ** (-SNR_DB / 20)
    for name, samples in (("clean", clean), ("noisy", noisy)):
        path = Path(__file__).parents[1] / "resources" / f"demo-{name}.flac"
        with soundfile.SoundFile(path, "w", RATE, 1, "PCM_16") as file:
            file.title = f"Synthetic demo, {name}: {SENTENCE}"
            file.write(samples * PEAK / np.abs(noisy).max())
        print(path, f"{len(samples) / RATE:.2f} s")


if __name__ == "__main__":
    main()
