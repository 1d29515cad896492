import soundfile

from tests.signals import noisy_speech
from workbench.batch import running
from workbench.batch.order import Order
from workbench.methods.recipe import Recipe


def test_time_spent_compiling_does_not_count_towards_the_time_left(tmp_path, monkeypatch):
    soundfile.write(tmp_path / "a.wav", noisy_speech(1), 16000)
    batch = running.Batch(Order((tmp_path / "a.wav",), tmp_path / "b.wav", Recipe.of("m-spu")))
    clock, seen = [0.0], []
    monkeypatch.setattr(running.time, "monotonic", lambda: clock[0])

    def enhance(job, order, threads, advance, record):
        for now, share in ((3, 0.05), (30, running.READING_SHARE), (60, 0.2), (75.1, 0.4)):
            clock[0] = now
            advance(share)
            seen.append(batch.status)
        return []

    monkeypatch.setattr(running, "enhance", enhance)
    list(batch.run())
    assert seen == ["reading", "starting (a method's first run compiles it)", "", "0:46 left"]
    assert batch.progress == 1
