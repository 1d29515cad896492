"""A private PulseAudio server whose one output goes nowhere and can be recorded bit for bit."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
import pytest

RATE = 48000
PATIENCE_SECONDS = 120
ROOT = Path(__file__).parents[1]


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextmanager
def null_sink():
    if not all(map(shutil.which, ("pulseaudio", "pactl", "parec"))):
        pytest.skip("needs pulseaudio, pulseaudio-utils and libasound2-plugins")
    with ExitStack() as stack:
        # Not under pytest's folder: the path of a socket must be short.
        sink = NullSink(Path(stack.enter_context(tempfile.TemporaryDirectory())), stack)
        sink.start_server()
        yield sink


class NullSink:
    def __init__(self, folder, stack):
        self._folder, self._stack = folder, stack
        private = dict.fromkeys(["HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"], str(folder))
        self._environment = os.environ | private | {"PULSE_SERVER": f"unix:{folder}/socket"}
        (folder / ".asoundrc").write_text("pcm.!default { type pulse }\nctl.!default { type pulse }\n")

    def start_server(self):
        self.server = self._start(
            *["pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no", "-L"],
            f"module-native-protocol-unix socket={self._folder}/socket auth-anonymous=1",
            "-L",
            f"module-null-sink sink_name=sink rate={RATE} channels=2 format=float32le norewinds=1",
            stderr=subprocess.DEVNULL,
        )
        asking = {"env": self._environment, "capture_output": True}
        wait_for(lambda: subprocess.run(["pactl", "info"], **asking).returncode == 0)

    def call(self, function, *words, **options):
        """Start a test module's function in a process that has this sink as its sound card."""
        code = f"import sys; from {function.__module__} import {function.__name__} as f; f(*sys.argv[1:])"
        return self._start(sys.executable, "-c", code, *words, cwd=ROOT, **options)

    def record(self, function, *words):
        """What the function plays, (frames, 2), from the first sound to the last."""
        path = self._folder / "recording"
        with path.open("wb") as file:
            form = ["--format=float32le", f"--rate={RATE}", "--channels=2", "--latency-msec=20"]
            recorder = self._start("parec", "--device=sink.monitor", *form, stdout=file)
        wait_for(lambda: path.stat().st_size)
        assert self.call(function, *words).wait(PATIENCE_SECONDS) == 0
        size = path.stat().st_size
        wait_for(lambda: path.stat().st_size > size + 4 * RATE)
        recorder.kill()
        recorder.wait()
        samples = np.fromfile(path, np.float32, path.stat().st_size // 8 * 2).reshape(-1, 2)
        return np.trim_zeros(samples, axis=0)

    def record_whole(self, is_whole, function, *words):
        """The first of a few recordings that is whole: a starved machine can stall the server itself."""
        for _ in range(4):
            if is_whole(recording := self.record(function, *words)):
                break
        return recording

    def _start(self, *words, **options):
        process = self._stack.enter_context(subprocess.Popen(words, env=self._environment, **options))
        self._stack.callback(process.kill)
        return process
