"""An audio backend that is pulled by hand and keeps what it was given."""

import numpy as np

from workbench.errors import WorkbenchError


class FakeBackend:
    """`Player(FakeBackend())`. Time passes only in `pull`.

    `rate` is the only rate that it takes (None: any), and `latency` is in frames."""

    def __init__(self, rate=None, channels=2, latency=0, devices=("Speakers", "Headphones")):
        self.rate, self.channels, self.latency, self.devices = rate, channels, latency, list(devices)
        self.stream = None  # the newest
        self._blocks = []

    def open(self, device, rate, channels):
        if not self.devices:
            raise WorkbenchError("Cannot play: this computer has no audio output device.")
        if device not in (None, *self.devices):
            raise WorkbenchError(f"Cannot play through {device}: it is not connected; choose another device.")
        name = device or self.devices[0]
        self.stream = FakeStream(name, self.rate or rate, min(channels, self.channels), self.latency)
        return self.stream

    def pull(self, frames):
        """The next frames, (frames, channels); silence while no stream is open."""
        if self.stream and self.stream.alive:
            block = self.stream.pull(frames)
        else:
            block = np.zeros((frames, self.channels), np.float32)
        self._blocks.append(block)
        return block

    @property
    def played(self):
        """All that was pulled."""
        return np.concatenate(self._blocks)

    def unplug(self):
        """The device in use vanishes."""
        self.devices.remove(self.stream.device)
        self.stream.alive = False


class FakeStream:
    def __init__(self, device, rate, channels, latency):
        self.device, self.rate, self.channels = device, rate, channels
        self.alive = True
        self._latency, self._pulled = latency, 0

    @property
    def heard(self):
        return max(0, self._pulled - self._latency)

    def start(self, source):
        self._source = source

    def pull(self, frames):
        block = np.frombuffer(self._source(frames), np.float32).reshape(frames, self.channels)
        self._pulled += frames
        return block

    def close(self):
        self.alive = False
