"""Files in the formats that soundfile does not write."""

import av
import numpy as np


def encode(path, samples, rate, codec, video=False, options=None, silent_from=None):
    """`silent_from` leaves a second of the time stamps out, as a call with lost packets does."""
    planes = np.ascontiguousarray(samples.reshape(len(samples), -1).T, np.float32)
    layout = ("mono", "stereo")[len(planes) - 1]
    with av.open(str(path), "w", options=options or {}) as box:
        picture = box.add_stream("mpeg4", rate=5, width=32, height=32) if video else None
        sound = box.add_stream(codec, rate=rate, layout=layout) if codec else None
        if picture:
            for _ in range(5):
                box.mux(picture.encode(av.VideoFrame.from_ndarray(np.zeros((32, 32, 3), np.uint8))))
            box.mux(picture.encode())
        if sound:
            frame = av.AudioFrame.from_ndarray(planes, "fltp", layout)
            frame.sample_rate, frame.pts = rate, 0
            for packet in [*sound.encode(frame), *sound.encode()]:
                if silent_from is not None and packet.pts * packet.time_base >= silent_from:
                    packet.pts = packet.dts = packet.pts + round(1 / packet.time_base)
                box.mux(packet)
    return path


def tone(seconds, rate, hz=440.0, channels=1):
    """Channel n holds n times the frequency."""
    time = np.arange(round(seconds * rate))[:, None] / rate
    return (0.3 * np.sin(2 * np.pi * hz * time * np.arange(1, channels + 1))).astype(np.float32)


def strongest_hz(samples, rate):
    return np.abs(np.fft.rfft(samples, axis=0)).argmax(axis=0) * rate / len(samples)
