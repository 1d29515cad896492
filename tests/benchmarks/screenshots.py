"""The README's pictures: xvfb-run -a -s "-screen 0 2400x1500x24" python -m tests.benchmarks.screenshots"""

import os
from pathlib import Path

from tests.benchmarks.stage import staged_window

IMAGES = Path(__file__).parents[2] / "docs" / "images"


def main():
    os.environ["QT_SCALE_FACTOR"] = "1.25"
    with staged_window(1360, 900) as user:
        window = user.window
        user.command("Open the demo")
        user.settle()
        window.view.choose(user.pane("M-SD"))
        window.view.show_time((0.4, 3.4))
        window.view.seek(1.55)
        user.settle()
        window.grab().save(str(IMAGES / "window.png"))

        user.command("Clean up")
        for title in ("M-SPU", "M-SD", "EM"):
            window.session.remove_pane(user.pane(title))
        window.session.set_overlay(user.pane("Noisy"), "pitch", False)
        window.view.seek(0)
        user.command("Fit the whole recording")
        user.command("Full band")
        window.resize(1360, 560)
        user.settle()
        window.stack.grab().save(str(IMAGES / "clean-up.png"))


if __name__ == "__main__":
    main()
