import pytest
import soundfile

from tests.signals import decibels, noise, speech
from tests.ui.driver import LEFT_BUTTON
from workbench.dsp.level import active_level_db
from workbench.ui import dialogs


def ask(user):
    user.command("Mix speech with noise")
    return user.dialog()


def press_mix(user, dialog):
    user.qtbot.mouseClick(dialog.go, LEFT_BUTTON)
    user.settle()


def snr(recording):
    clean = recording.reference.track.read()
    return active_level_db(clean, 8000) - decibels(recording.track.read() - clean)


@pytest.fixture
def clean(tmp_path):
    soundfile.write(tmp_path / "clean.wav", speech(2, 8000), 8000)
    return tmp_path / "clean.wav"


def test_the_mixture_opens_with_its_reference(empty, clean, tmp_path, monkeypatch):
    soundfile.write(tmp_path / "fan.wav", noise(1), 16000)
    monkeypatch.setattr(dialogs, "ask_file", lambda *_: tmp_path / "fan.wav")
    dialog = ask(empty)
    dialog.speech.setText(str(clean))
    fields = dialog.form.fields
    fields["noise"].setCurrentText("A recording…")
    fields["noise"].activated.emit(3)
    fields["snr_db"].setValue(-5)
    fields["lead_in_s"].setValue(0.495)
    assert fields["noise"].currentText() == "fan.wav"
    press_mix(empty, dialog)
    assert empty.recording.path == tmp_path / "clean_fan_-5dB.wav"
    assert empty.recording.track.duration == 2.495
    assert snr(empty.recording) == pytest.approx(-5, abs=0.1)
    assert "repeats" in empty.notice


def test_mixing_again_asks_first_and_shows_the_new_sound(empty, clean, tmp_path, monkeypatch):
    answers = [False, True, True]
    monkeypatch.setattr(dialogs, "confirm", lambda *_: answers.pop(0))
    for snr_db in (0, 10):
        dialog = ask(empty)
        dialog.speech.setText(str(clean))
        dialog.path.setText(str(tmp_path / "mixture"))
        dialog.form.fields["snr_db"].setValue(snr_db)
        press_mix(empty, dialog)
        assert snr(empty.recording) == pytest.approx(0, abs=0.1)
    press_mix(empty, dialog)
    assert empty.window.session.recordings == [empty.recording]
    assert snr(empty.recording) == pytest.approx(10, abs=0.1)


def test_problems_keep_the_dialog_open(empty, clean, tmp_path):
    dialog = ask(empty)
    for speech_path, target, message in (
        ("", "", "Choose the clean speech"),
        (clean, clean, "would replace"),
        (clean, tmp_path, "file name"),
        (tmp_path / "missing.wav", tmp_path / "out.wav", "missing.wav"),
    ):
        dialog.speech.setText(str(speech_path))
        dialog.path.setText(str(target))
        press_mix(empty, dialog)
        assert message in dialog.problem.text()
    assert dialog.isVisible()
    assert [each.name for each in tmp_path.iterdir()] == ["clean.wav"]
