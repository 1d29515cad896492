"""Recordings of any length for the timings, made of VoiceBank's sentences."""

import numpy as np
import soundfile
import soxr


def write_pair(corpus, folder, seconds, rate, channels):
    """FOLDER/noisy/talk.wav, which is returned, and its partner in FOLDER/clean. Its channels differ."""
    for kind in ("clean", "noisy"):
        files = sorted((corpus / "voicebank" / kind).iterdir())
        speech = soxr.resample(np.concatenate([soundfile.read(each)[0] for each in files]), 16000, rate)
        sound = np.stack([np.roll(speech, channel * 7 * rate) for channel in range(channels)], axis=1)
        path = folder / kind / "talk.wav"
        path.parent.mkdir(parents=True)
        with soundfile.SoundFile(path, "w", rate, channels) as file:
            while file.frames < seconds * rate:
                file.write(sound[: seconds * rate - file.frames])
    return path


def clean_partner(path):
    return path.parents[1] / "clean" / path.name
