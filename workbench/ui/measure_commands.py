"""The score table, the mixing of test material, and the first paper's harmonic signal."""

from typing import TYPE_CHECKING

from platformdirs import user_data_path
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from workbench.methods.recipe import Recipe
from workbench.project.pane import FilePane, MethodPane
from workbench.project.recording import Recording
from workbench.ui import dialogs

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow

HARMONIC_DEMO = "Demo (22 harmonics in white noise)"


def install(window: "MainWindow") -> None:
    commands, session = window.commands, window.session

    def score_panel() -> QWidget:
        from workbench.ui.scores import ScorePanel

        return ScorePanel(window)

    def mix() -> None:
        from workbench.ui.mix_dialog import MixDialog

        dialogs.present(MixDialog(window))

    def open_harmonics() -> None:
        if known := next((each for each in session.recordings if each.name == HARMONIC_DEMO), None):
            session.show(known)
        else:
            window.workers.call(HARMONIC_DEMO, _harmonic_demo, session.add)

    scores = window.add_dock("Scores", score_panel, "S", Qt.DockWidgetArea.BottomDockWidgetArea)
    commands.tool("docks", scores, "table", "Scores")
    commands.add("mix", "&Mix speech with noise…", mix, anytime=True)
    commands.add("open", "Open the &harmonics demo", open_harmonics, anytime=True)


def _harmonic_demo() -> Recording:
    """Fig. 7 of McCallum and Guillemin: their settings, the true pitch, and the noise of the opening."""
    from workbench.audio.pitch_files import write_pitch
    from workbench.measures.mix_settings import reference_beside
    from workbench.measures.mixing import harmonic_signal, save

    signal, path = harmonic_signal(), user_data_path("speech-workbench", appauthor=False) / "harmonics.wav"
    pitch = path.with_name("true-pitch.csv")
    save({path: signal.noisy, reference_beside(path): signal.clean}, "FLOAT")
    assert signal.pitch is not None
    write_pitch(pitch, signal.pitch.times, signal.pitch.hz)
    recording = Recording(path, HARMONIC_DEMO)
    m_spu, m_sd = (Recipe.of(name, paper=True).changed(noise="0:0.25") for name in ("m-spu", "m-sd"))
    recording.reference = FilePane("reference", reference_beside(path))
    recording.view.a, recording.view.b = MethodPane(m_spu), MethodPane(m_sd.changed(pitch=str(pitch)))
    recording.panes += [recording.reference, recording.view.a, recording.view.b]
    return recording
