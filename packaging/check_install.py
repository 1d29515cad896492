"""Checks the installed workbench, with the Python of its environment: python -I packaging/check_install.py"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import soundfile

import workbench

CHECKOUT, INSTALLED = Path(__file__).resolve().parents[1], Path(workbench.__file__).resolve().parent


def check_files():
    assert CHECKOUT not in INSTALLED.parents, "this is the checkout, not an install"
    for source, place in (
        (CHECKOUT / "workbench", INSTALLED),
        (CHECKOUT / "resources", INSTALLED / "resources"),
    ):
        files = (each for each in source.rglob("*.*") if "__pycache__" not in each.parts)
        missing = [each for each in files if not (place / each.relative_to(source)).exists()]
        assert not missing, f"not installed: {missing}"


def check_command(folder):
    demo, output = INSTALLED / "resources" / "demo-noisy.flac", folder / "enhanced.wav"
    command = Path(sys.executable).with_name("speech-workbench")
    subprocess.run([command, "enhance", demo, "-o", output], check=True, cwd=folder)
    (noisy, rate), (enhanced, _) = soundfile.read(demo), soundfile.read(output)
    assert len(enhanced) == len(noisy)
    assert enhanced[: rate // 2].std() < noisy[: rate // 2].std() / 2, "the opening noise is not reduced"


def check_python_in_the_clone():
    """There the clone's `workbench` hides the installed one, and must find its own weights."""
    code = "import workbench; workbench.enhance([0.1, -0.1] * 4000, 8000)"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=CHECKOUT)


def check_window():
    from workbench.ui.app import application
    from workbench.ui.window import MainWindow

    events, window = application(), MainWindow()
    window.show()
    window.commands["Open the demo"].trigger()
    while not window.workers.idle:
        events.processEvents()
        time.sleep(0.01)
    panes = window.session.recording.method_panes
    assert panes, "the demo has no panes"
    assert all(pane.result and pane.result.progress == 1 for pane in panes), [pane.problem for pane in panes]
    window.guards.clear()
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {f"XDG_{kind}_HOME": home for kind in ("CONFIG", "CACHE", "DATA", "STATE")}
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        check_files()
        check_command(Path(home))
        check_python_in_the_clone()
        check_window()
    print(f"The install in {INSTALLED} has all its files, enhances, and shows the demo.")
