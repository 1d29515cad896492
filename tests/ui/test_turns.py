import threading

from workbench.ui import turns
from workbench.ui.workers import Workers


def test_urgent_work_goes_first_and_cancelled_work_leaves_the_queue(qtbot, monkeypatch):
    monkeypatch.setattr(turns, "CORES", 1)
    monkeypatch.setattr(turns, "_PATIENCE_S", 60)
    workers, order, go_on = Workers(), [], threading.Event()

    def work(name):
        with turns.turn(urgent=name == "urgent"):
            order.append(name)
            go_on.wait(60)

    for count, name in enumerate(["first", "second", "cancelled", "third", "urgent"], 1):
        workers.call(name, lambda name=name: work(name))
        qtbot.waitUntil(lambda count=count: len({*turns._waiting, *turns._running}) == count)
    workers.cancel("cancelled")
    qtbot.waitUntil(lambda: len(turns._waiting) == 3)
    assert order == ["first"]
    go_on.set()
    qtbot.waitUntil(lambda: workers.idle)
    assert order == ["first", "urgent", "second", "third"]


def test_urgent_work_passes_a_step_that_takes_long(qtbot, monkeypatch):
    monkeypatch.setattr(turns, "CORES", 1)
    with turns.turn(), turns.turn(urgent=True):
        assert len(turns._running) == 2
