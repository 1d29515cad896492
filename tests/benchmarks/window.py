"""Times the real window: xvfb-run -a -s "-screen 0 1920x1080x24" python -m tests.benchmarks.window CORPUS

Each case runs in a fresh process, with its own preferences, and all but the first with the kernels cached."""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path


class Bench:
    def __init__(self, warm=True):
        from workbench.ui.app import application, warm_up

        self.application = application()
        from workbench.ui.window import MainWindow

        self.window = MainWindow()
        self.window.resize(1600, 900)
        self.window.show()
        self.until(lambda: self.window.windowHandle().isExposed())
        if warm:
            warm_up(self.window)
            self.wait(0.3)
            self.until(self.idle)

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

    def idle(self):
        return self.window.workers.idle

    def drawn(self, panes=9):
        """Whether the first panes show all of the sound that is in view."""
        views, recording = list(self.window.stack.views.values())[:panes], self.window.session.current
        if not views or not all(view.plot.settled and view.pane.track for view in views):
            return False
        return not any(view.pane.track.missing(*recording.frames(recording.view.time)) for view in views)

    def command(self, text):
        self.window.commands[text].trigger()

    def frames_a_second(self, move, frames=90):
        """Each frame is a change of view and a whole repaint."""
        began = time.perf_counter()
        for frame in range(frames):
            move(frame)
            self.application.processEvents()
        return frames / (time.perf_counter() - began)


class Stopwatch:
    """Each step's seconds, and the longest that it kept the window from answering."""

    def __init__(self, bench):
        from PySide6.QtCore import Qt, QTimer

        self._bench, self._beats, self.figures = bench, [], {}
        self._heart = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._heart.timeout.connect(lambda: self._beats.append(time.perf_counter()))
        self._heart.start()

    def step(self, name, act=lambda: None, done=None):
        bench, beats = self._bench, self._beats
        beats[:] = [time.perf_counter()]
        act()
        bench.until(done or bench.idle)
        seconds = time.perf_counter() - beats[0]
        bench.wait(0.05)  # for what is still to be painted
        beats.append(time.perf_counter())
        stall = max(later - earlier for earlier, later in pairwise(beats))
        self.figures[name] = f"{seconds:.2f} s ({1000 * stall:.0f} ms)"


def first_start(path, began):
    from workbench.ui.app import warm_up

    bench = Bench(warm=False)
    watch, up = Stopwatch(bench), f"{time.time() - began:.2f} s"
    warm_up(bench.window)
    watch.step(
        "Try the demo, to its first spectrogram",
        lambda: bench.command("Open the demo"),
        lambda: bench.drawn(1),
    )
    watch.step("then all four panes", done=bench.drawn)
    watch.step("then the rest is compiled")
    return {"The window is up": up, **watch.figures}


def start(path, began):
    Bench(warm=False)
    return {"The window is up, s": time.time() - began}


def minute(path, began):
    bench = Bench()
    bench.window.open(path)
    return {"Four panes of one minute at 16 kHz are filled, s": bench.until(bench.drawn)}


def busy(path, began):
    bench = Bench()
    window, view = bench.window, bench.window.view
    window.open(path)
    bench.until(bench.drawn)
    figures = {"Pan, frames/s": bench.frames_a_second(lambda _: view.pan(0.3))}
    figures["Zoom, frames/s"] = bench.frames_a_second(
        lambda frame: view.zoom(0.93 ** (1 if frame < 45 else -1))
    )
    bench.wait(0.7)
    assert window.session.supply.activity(), "the work ended too soon for these figures; use a longer file"
    window.status_bar.cancel.click()
    figures["Cancel, until every worker has stopped, ms"] = 1000 * bench.until(bench.idle)
    return {f"While an hour is processed: {name}": figure for name, figure in figures.items()}


def features(path, began):
    from tests.benchmarks.recordings import clean_partner
    from workbench.ui import dialogs
    from workbench.ui.app import warm_up

    bench = Bench(warm=False)
    window, watch = bench.window, Stopwatch(bench)
    step, figures = watch.step, watch.figures
    dialogs.ask_target = lambda parent, title, suggestion, kinds: path.parents[1] / suggestion.name

    def accept(command):
        step(f"{command}: its dialog", lambda: bench.command(command))
        step(command, bench.application.activeModalWidget().accept)

    def dock(title):
        window.dock(title).toggleViewAction().trigger()

    step("Load the kernels", lambda: (warm_up(window), bench.wait(0.3)))
    step("Open, to the first spectrogram", lambda: window.open(path), lambda: bench.drawn(1))
    step("then the part in view in all four panes", done=bench.drawn)
    step("then all three methods to the end")
    opening = window.view.now.time
    step("Fit the whole recording", lambda: bench.command("Fit the whole recording"), bench.drawn)
    window.view.show_time(opening)
    step("Change the strength", lambda: window.settings_panel.strength.setValue(30), bench.drawn)
    step("Clean up, to the part in view", lambda: bench.command("Clean up"), bench.drawn)
    step("then to the end")
    accept("Export")
    accept("Export the panes as a figure")
    step("Attach a reference", lambda: window.session.attach_reference(clean_partner(path)))
    step("Scores of five panes", lambda: dock("Scores"), lambda: window.dock("Scores").widget().complete)
    step("Open the inspector", lambda: dock("Inspector"))
    step("Find one pane's artifacts", lambda: bench.command("Artifacts"))
    step("Save the project", lambda: bench.command("Save the project"))
    figures["Peak memory"] = f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB"
    return figures


def play_while_busy(path):
    bench = Bench()
    bench.window.open(Path(path))
    bench.until(bench.drawn)
    bench.window.view.select((0, 10))
    bench.command("Play or pause")
    bench.until(lambda: not bench.window.transport.playing)
    assert bench.window.session.supply.activity()
    bench.wait(0.5)
    os._exit(0)


def wrong_samples(path):
    """Of ten seconds, recorded from a null sink while the methods run; the fade at the end is left out."""
    import numpy as np
    import soundfile

    from tests.benchmarks import window
    from tests.null_sink import RATE, null_sink

    wanted = np.trim_zeros(soundfile.read(path, 10 * RATE - 500, dtype="float32")[0], "f", axis=0)
    with null_sink() as sink:
        heard = sink.record(window.play_while_busy, path)
    return np.count_nonzero(np.resize(heard, wanted.shape) != wanted)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--case", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.case:
        print(
            json.dumps(globals()[arguments.case[0]](arguments.corpus, float(arguments.case[1]))), flush=True
        )
        os._exit(0)
    from tests.benchmarks.peers import markdown
    from tests.benchmarks.recordings import write_pair

    with tempfile.TemporaryDirectory() as folder:
        short, middle, long = (
            write_pair(arguments.corpus, Path(folder, str(shape[0])), *shape)
            for shape in ((3, 48000, 2), (60, 16000, 1), (3600, 48000, 2))
        )

        def run(case, path, **more):
            home = dict.fromkeys(["XDG_CONFIG_HOME", "XDG_STATE_HOME"], tempfile.mkdtemp(dir=folder))
            command = [sys.executable, "-m", __spec__.name, path, "--case", case, str(time.time())]
            return json.loads(subprocess.check_output(command, env=os.environ | home | more))

        first = run("first_start", short, NUMBA_CACHE_DIR=tempfile.mkdtemp(dir=folder))
        print(markdown(["", "First start"], list(first.items())), flush=True)
        run("features", short)
        (short.parent / "talk-auto.wav").unlink()
        rows = []
        for case, path, runs in (("start", middle, 5), ("minute", middle, 5), ("busy", long, 3)):
            results = [run(case, path) for _ in range(runs)]
            rows += [
                [name, f"{sorted(each[name] for each in results)[runs // 2]:.3g}"] for name in results[0]
            ]
        rows.append(
            ["While an hour is processed: wrong samples in 10 s of playback", str(wrong_samples(long))]
        )
        print(markdown(["", "Median"], rows), flush=True)
        brief, hour = run("features", short), run("features", long)
        print(markdown(["", "3 s", "1 hour"], [[name, brief[name], hour[name]] for name in brief]))


if __name__ == "__main__":
    main()
