"""Output devices, through PortAudio. This is the only module that knows sounddevice."""

import threading
import time
from collections.abc import Callable
from typing import Any, Protocol

from workbench.errors import WorkbenchError

Source = Callable[[int], bytes | bytearray]  # gives that many frames of interleaved float32

BLOCK_FRAMES = 1024
LATENCY_SECONDS = 0.1  # what rides out busy cores; "low" does not
STALL_SECONDS = 3.0  # some systems report no error when a device goes: they only stop asking for sound


class Stream(Protocol):
    """An open device, at the rate and channel count that it agreed to."""

    rate: int
    channels: int

    @property
    def heard(self) -> int:
        """How many frames have left the loudspeaker."""

    @property
    def alive(self) -> bool: ...

    def start(self, source: Source) -> None: ...

    def close(self) -> None:
        """Take one more block, so that a fade ends, and let go of the device."""


class Backend(Protocol):
    def open(self, device: str | None, rate: int, channels: int) -> Stream:
        """A stream as near to that format as the device allows; a `WorkbenchError` says why there is none."""


_lock = threading.RLock()  # PortAudio's own functions are not thread-safe
_open_streams: set["PortAudioStream"] = set()


def output_devices() -> list[str]:
    """The names of the devices that can play now."""
    with _lock:
        _rescan()
        return list(_outputs())


class PortAudio:
    def open(self, device: str | None, rate: int, channels: int) -> Stream:
        with _lock:
            try:
                return PortAudioStream(device, rate, channels)
            except WorkbenchError:
                _rescan()  # it may have been plugged in since the last look
                return PortAudioStream(device, rate, channels)


class PortAudioStream:
    def __init__(self, name: str | None, rate: int, channels: int) -> None:
        self._sounddevice = _sounddevice()
        device = _find(name)
        self.channels = min(channels, device["max_output_channels"])
        self._stream = self._open(device, rate)
        self.rate, self._latency = round(self._stream.samplerate), self._stream.latency
        self._handed = self._heard = 0
        self._due = (0, float("inf"))  # a frame, and the time at which it is heard
        self._closing, self._finished = False, threading.Event()
        _open_streams.add(self)

    @property
    def heard(self) -> int:
        frame, due = self._due
        estimate = frame + (time.monotonic() - due) * self.rate
        self._heard = int(max(self._heard, min(estimate, self._handed)))
        return self._heard

    @property
    def alive(self) -> bool:
        return not self._finished.is_set() and time.monotonic() - self._asked < STALL_SECONDS

    def start(self, source: Source) -> None:
        self._source, self._asked = source, time.monotonic()
        try:
            self._stream.start()
        except self._sounddevice.PortAudioError:
            self._finished.set()

    def close(self) -> None:
        self._closing = True
        if self.alive:
            self._finished.wait(self._latency + 0.3)
        with _lock:
            self._stream.close()
            _open_streams.discard(self)

    def _open(self, device: dict[str, Any], wanted_rate: int) -> Any:
        for rate in dict.fromkeys([wanted_rate, round(device["default_samplerate"]), 48_000]):
            try:
                return self._sounddevice.RawOutputStream(
                    samplerate=rate,
                    # Fewer frames at a low rate, so that a switch answers as quickly.
                    blocksize=BLOCK_FRAMES * rate // 48_000,
                    device=device["index"],
                    channels=self.channels,
                    dtype="float32",
                    latency=LATENCY_SECONDS,
                    callback=self._callback,
                    finished_callback=lambda: self._finished.set(),
                )
            except self._sounddevice.PortAudioError as error:
                refusal = str(error.args[0]).removeprefix("Error opening RawOutputStream: ").lower()
        raise WorkbenchError(f"Cannot play through {device['name']}: {refusal}.")

    def _callback(self, output: Any, frames: int, clock: Any, _status: Any) -> None:
        last, self._asked = self._closing, time.monotonic()
        delay = clock.outputBufferDacTime - clock.currentTime
        self._due = (self._handed, self._asked + (delay if 0 < delay < 2 else self._latency))
        output[:] = self._source(frames)
        self._handed += frames
        if last:
            raise self._sounddevice.CallbackStop


def _sounddevice() -> Any:
    try:
        import sounddevice
    except OSError as error:
        raise WorkbenchError(
            "Cannot play: the PortAudio library is missing (on Debian and Ubuntu, install libportaudio2)."
        ) from error
    return sounddevice


def _rescan() -> None:
    """PortAudio lists devices only as it starts, and restarting it would end any open stream."""
    sounddevice = _sounddevice()
    if not _open_streams:
        sounddevice._terminate()
        sounddevice._initialize()


def _outputs() -> dict[str, dict[str, Any]]:
    """By name. Where several system interfaces offer one device, the first has it."""
    outputs: dict[str, dict[str, Any]] = {}
    for device in _sounddevice().query_devices():
        if device["max_output_channels"]:
            outputs.setdefault(device["name"], device)
    return outputs


def _find(name: str | None) -> dict[str, Any]:
    outputs, sounddevice = _outputs(), _sounddevice()
    if not outputs:
        raise WorkbenchError("Cannot play: this computer has no audio output device.")
    if name is None:
        default = sounddevice.default.device["output"]
        return sounddevice.query_devices(default) if default >= 0 else next(iter(outputs.values()))
    if name not in outputs:
        raise WorkbenchError(f"Cannot play through {name}: it is not connected; choose another device.")
    return outputs[name]
