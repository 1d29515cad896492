"""Finds a harmonic of the demo that M-SD keeps and M-SPU loses, and takes the pictures of docs/inspecting.md.

xvfb-run -a -s "-screen 0 1400x900x24" python -m tests.benchmarks.inspecting_walk"""

from pathlib import Path

import numpy as np
from PySide6.QtGui import QImage, QPainter

from tests.benchmarks.stage import staged_window
from tests.ui.driver import LEFT_BUTTON
from workbench.dsp.framing import power
from workbench.project.levels import display_framing, tone_level
from workbench.ui.inspector.panel import PAGES

IMAGES = Path(__file__).parents[2] / "docs" / "images"
FRAMES, ORDERS = 5, np.arange(1, 16)


def find_harmonic(user):
    """Where, all through 80 ms, M-SD is nearest to the reference and M-SPU furthest below it."""
    recording = user.recording
    framing = display_framing(recording.track.rate, 32.0)
    times = np.arange(framing.count(recording.track.frames)) * framing.hop_s
    hz = user.pane("M-SD").result.trace("pitch", 0, times)[:, None] * ORDERS
    bins, levels = np.nan_to_num(hz / framing.bin_hz).round().astype(int), {}
    for pane in (recording.reference, user.pane("M-SPU"), user.pane("M-SD")):
        spectra = tone_level(power(framing.analyse(pane.track.read()[:, 0])), framing)
        levels[pane.title] = np.take_along_axis(spectra, bins, axis=1)
    clean = levels["Reference"]
    merit = np.where(hz > 0, clean - levels["M-SPU"] - 2 * np.abs(levels["M-SD"] - clean), -np.inf)
    merit = np.lib.stride_tricks.sliding_window_view(merit, FRAMES, axis=0)
    first, index = np.unravel_index((merit.mean(axis=2) + merit.min(axis=2)).argmax(), merit.shape[:2])
    middle = first + FRAMES // 2
    print(f"Harmonic {ORDERS[index]} at {times[middle]:.2f} s and {hz[middle, index]:.0f} Hz; over 80 ms:")
    print(
        ", ".join(
            f"{name} {each[first : first + FRAMES, index].mean():.1f} dB" for name, each in levels.items()
        )
    )
    return float(times[middle]), float(hz[middle, index])


def inspect(user, page):
    inspector = user.window.dock("Inspector").widget()
    inspector.setCurrentIndex(list(PAGES).index(page))
    user.settle()
    user.qtbot.waitUntil(lambda: inspector.settled)
    return inspector.views[page]


def save(name, *shots):
    """Side by side."""
    image = QImage(sum(each.width() for each in shots), shots[0].height(), QImage.Format.Format_RGB888)
    with QPainter(image) as painter:
        for index, shot in enumerate(shots):
            painter.drawPixmap(index * shot.width(), 0, shot)
    IMAGES.mkdir(exist_ok=True)
    image.save(str(IMAGES / f"inspecting-{name}.png"), quality=0)


def main():
    with staged_window() as user:
        window, view = user.window, user.window.view
        user.command("Open the demo")
        user.settle()
        seconds, hz = find_harmonic(user)

        view.choose(user.pane("M-SPU"))
        user.command("Artifacts")
        view.choose(user.pane("M-SD"))
        for overlay in ("Pitch track", "Harmonic means"):
            user.command(overlay)
        user.choose("Show the difference from", "M-SPU")
        view.show_time((seconds - 0.4, seconds + 0.4))
        view.show_band((0, max(1000, 1.5 * hz)))
        user.settle()
        view.point_at((seconds, hz))
        save("difference", window.grab())

        user.choose("Show", "Result")
        user.command("Inspector")
        view.point_at(None)
        view.seek(seconds)
        view.pin_at((seconds, hz))
        for plot in inspect(user, "Levels"):
            for (name, _, _), place in zip(plot.legend.looks, plot.legend.places(), strict=True):
                if name in ("EM", "AR speech", "AR noise"):
                    user.qtbot.mouseClick(plot.legend, LEFT_BUTTON, pos=place.center().toPoint())
        save("levels", window.grab())

        shots = []
        for title in ("M-SPU", "M-SD"):
            view.choose(user.pane(title))
            plot = inspect(user, "Complex plane")[0]
            print(f"{plot.chart.title}: {plot.chart.caption}")
            shots.append(plot.grab())
        save("bin", *shots)


if __name__ == "__main__":
    main()
