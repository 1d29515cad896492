"""Times the real window: python -m tests.benchmarks.window CORPUS [--minutes 60]

Each case runs in a fresh process, with its own preferences, after one run that fills the kernels' cache."""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path


class Bench:
    def __init__(self):
        from workbench.ui.app import application

        self.application = application()
        from workbench.ui.window import MainWindow

        self.window = MainWindow()
        self.window.resize(1600, 900)
        self.window.show()
        self.until(lambda: self.window.windowHandle().isExposed())

    def until(self, condition):
        """The seconds until it holds, with the event loop running."""
        from PySide6.QtCore import QEventLoop, QTimer

        began, loop, timer = time.perf_counter(), QEventLoop(), QTimer(interval=5)
        timer.timeout.connect(lambda: condition() and loop.quit())
        timer.start()
        loop.exec()
        timer.stop()
        return time.perf_counter() - began

    def wait(self, seconds):
        end = time.perf_counter() + seconds
        self.until(lambda: time.perf_counter() > end)

    def warm_up(self):
        from workbench.ui.app import warm_up

        warm_up(self.window)
        self.wait(0.3)
        self.until(lambda: self.window.workers.idle)

    def drawn(self, panes):
        """Whether the first panes show all of the sound that is in view."""
        views = list(self.window.stack.views.values())[:panes]
        if not views or not all(view.plot.settled and view.pane.track for view in views):
            return False
        return not any(
            view.pane.track.missing(*self.recording.frames(self.recording.view.time)) for view in views
        )

    @property
    def recording(self):
        return self.window.session.recording

    def frames_a_second(self, move, frames=90):
        """Each frame is a change of view and a whole repaint."""
        began = time.perf_counter()
        for frame in range(frames):
            move(frame)
            self.application.processEvents()
        return frames / (time.perf_counter() - began)


def start(path, began):
    Bench()
    return {"Window up, s": time.time() - began}


def minute(path, began):
    bench = Bench()
    bench.warm_up()
    bench.window.open(path)
    return {"Four panes of one minute at 16 kHz filled, s": bench.until(lambda: bench.drawn(4))}


def long(path, began):
    from PySide6.QtCore import Qt, QTimer

    bench = Bench()
    bench.warm_up()
    window, view, ticks = bench.window, bench.window.view, [time.perf_counter()]
    heart = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    heart.timeout.connect(lambda: ticks.append(time.perf_counter()))
    heart.start()
    window.open(path)
    figures = {"First spectrogram, s": bench.until(lambda: bench.drawn(1))}
    figures["The part in view, in all four panes, s"] = sum(figures.values()) + bench.until(
        lambda: bench.drawn(4)
    )
    figures["Pan while processing, frames/s"] = bench.frames_a_second(lambda _: view.pan(0.3))
    zoom = lambda frame: view.zoom(0.93 if frame < 45 else 1 / 0.93)  # noqa: E731
    figures["Zoom while processing, frames/s"] = bench.frames_a_second(zoom)
    assert window.session.activity(), "processing ended too soon for these figures; use a longer file"
    window.status_bar.cancel.click()
    figures["Cancel, until every worker has stopped, ms"] = 1000 * bench.until(lambda: window.workers.idle)
    window.commands["Run again"].trigger()
    figures["All three methods, s"] = bench.until(lambda: not window.session.activity())
    window.commands["Fit the whole recording"].trigger()
    figures["The whole recording drawn in four panes, s"] = bench.until(lambda: bench.drawn(4))
    gaps = sorted(later - earlier for earlier, later in zip(ticks, ticks[1:], strict=False))  # noqa: RUF007
    figures["Longest stall in all of this, ms"] = 1000 * gaps[-1]
    figures["Stalls over 50 ms"] = sum(gap > 0.05 for gap in gaps)
    figures["Peak memory, MB"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return figures


def write_recording(corpus, path, seconds, rate, channels):
    import numpy as np
    import soundfile
    import soxr

    noisy = np.concatenate(
        [soundfile.read(each)[0] for each in sorted((corpus / "voicebank/noisy").iterdir())]
    )
    noisy = np.resize(soxr.resample(noisy, 16000, rate), 60 * rate)
    sound = np.stack([np.roll(noisy, channel * 7 * rate) for channel in range(channels)], axis=1)
    with soundfile.SoundFile(path, "w", rate, channels) as file:
        for _ in range(seconds // 60):
            file.write(sound)
    return path


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--minutes", type=int, default=60, help="of the long 48 kHz stereo recording")
    parser.add_argument("--case", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.case:
        print(
            json.dumps(globals()[arguments.case[0]](arguments.corpus, float(arguments.case[1]))), flush=True
        )
        os._exit(0)
    with tempfile.TemporaryDirectory() as folder:
        short = write_recording(arguments.corpus, Path(folder, "minute.wav"), 60, 16000, 1)
        hour = write_recording(arguments.corpus, Path(folder, "long.wav"), 60 * arguments.minutes, 48000, 2)
        environment = os.environ | {"XDG_CONFIG_HOME": folder}

        def run(case, path):
            command = [sys.executable, "-m", __spec__.name, path, "--case", case, str(time.time())]
            return json.loads(subprocess.check_output(command, env=environment))

        run("minute", short)
        print("| | |\n|---|---|")
        for case, path, runs in (("start", short, 5), ("minute", short, 5), ("long", hour, 1)):
            results = [run(case, path) for _ in range(runs)]
            for name in results[0]:
                print(f"| {name} | {sorted(each[name] for each in results)[runs // 2]:.3g} |", flush=True)


if __name__ == "__main__":
    main()
