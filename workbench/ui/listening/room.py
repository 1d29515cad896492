"""A test's own window: it leads a listener from page to page."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QCloseEvent, QKeyEvent
from PySide6.QtWidgets import QFrame, QMenu, QProgressBar, QToolButton

from workbench.audio.devices import Backend
from workbench.audio.player import Player
from workbench.errors import WorkbenchError
from workbench.listening.audition import Audition
from workbench.listening.findings import YOU
from workbench.listening.kinds import MUSHRA, P835
from workbench.listening.plan import REFERENCE, Plan
from workbench.listening.results import Results
from workbench.listening.scores import objective_scores
from workbench.listening.sitting import Sitting, new_sitting, practice_trials, read_sittings
from workbench.listening.trials import Trial
from workbench.ui import icons, theme
from workbench.ui.app import application
from workbench.ui.bars import Notice
from workbench.ui.listening import look
from workbench.ui.listening.pages import FarewellPage, GreetingPage, Page, VolumePage
from workbench.ui.listening.trial_page import TrialPage
from workbench.ui.play_commands import fill_devices
from workbench.ui.preferences import Preferences
from workbench.ui.widgets import frame, label
from workbench.ui.workers import Workers, stop_if_cancelled


class Room(QFrame):
    left = Signal()

    def __init__(self, plan: Plan, preferences: Preferences, backend: Backend | None = None) -> None:
        super().__init__()
        self._colours = theme.colours()
        self.setObjectName("room")
        self.setWindowTitle("Listening test")
        self.plan, self.player, self.workers = plan, Player(backend, cross_fade=False), Workers(self)
        self.player.device = preferences.text("device") or None
        self.stage, self.notice = label(kind="heading"), Notice()
        self.progress = QProgressBar(textVisible=False, maximum=plan.trial_count)
        self.progress.setFixedWidth(160)
        self.page = Page("")
        self._column = look.column(self, self._bar(preferences), self.notice, spacing=0)
        self.setWindowIcon(icons.application_icon())
        self.setStyleSheet(look.style_sheet())
        self.resize(1040, 660)

    def _bar(self, preferences: Preferences) -> QFrame:
        bar, devices, output, leave = frame("bar"), QMenu(self), QToolButton(), QToolButton()
        devices.aboutToShow.connect(devices.clear)
        devices.aboutToShow.connect(partial(fill_devices, devices, self.player, preferences))
        output.setMenu(devices)
        output.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        leave.clicked.connect(self.close)
        for tool, text, icon in ((output, "&Output", "headphones"), (leave, "Leave (Esc)", "close")):
            tool.setText(f" {text}")
            tool.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            tool.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            icons.decorate(tool, icon)
        parts = look.row(self.stage, self.progress, None, output, leave, spacing=12)
        look.column(bar, parts).setContentsMargins(18, 7, 10, 7)
        return bar

    def greet(self, name: str = "") -> None:
        unfinished = [each for each in read_sittings(self.plan)[0] if not each.finished]
        page = GreetingPage(self.plan, unfinished, name)
        self._turn_to(page, "Welcome", lambda: self._check_volume(page.resumed or self._enrol(page)))

    def sit(self, sitting: Sitting) -> None:
        """Its open trial, or what follows the last."""
        if sitting.finished:
            if sitting.listener == YOU:
                return self.show_results()
            return self._turn_to(FarewellPage(sitting, self.greet), "Finished", self.show_results)

        def answered() -> None:
            sitting.answer(page.answer)
            self.sit(sitting)

        done = len(sitting.answers)
        stage = f"Trial {done + 1} of {len(sitting.trials)}"
        try:
            page = self._ask(sitting.trial, list(sitting.draft), stage, answered)
        except WorkbenchError as error:  # the trial before must not stay open
            self.greet(sitting.listener)
            return self.notice.warn(str(error))
        page.drafted.connect(lambda values: self._attempt(partial(sitting.keep_draft, values)))
        self.progress.setValue(done)
        self.progress.show()

    def show_results(self) -> None:
        from workbench.ui.listening.results_page import ResultsPage  # matplotlib is slow to load

        page, plan = ResultsPage(Results.read(self.plan)), self.plan
        self._turn_to(page, "Results", self.greet)
        page.saved.connect(self.notice.tell)
        if page.results.shown:
            score = partial(objective_scores, plan, stop_if_cancelled)
            self.workers.call("scores", score, page.show_scores, self.notice.warn)

    def _enrol(self, page: GreetingPage) -> Sitting:
        sitting = new_sitting(self.plan, page.name.text())
        sitting.keep_draft([])  # a folder that cannot be written is found out now, not after a trial
        return sitting

    def _check_volume(self, sitting: Sitting) -> None:
        practice = practice_trials(self.plan)
        item, files = practice[0].item, self.plan.items[practice[0].item].files
        sample = self.plan.stimulus(item, REFERENCE if self.plan.design.kind == MUSHRA else next(iter(files)))
        onward = partial(self._practise, [] if sitting.answers else practice, sitting)
        self._turn_to(VolumePage(Audition(self.player, [sample])), "Before you start", onward)

    def _practise(self, trials: list[Trial], sitting: Sitting) -> None:
        if trials:
            self._ask(
                trials[0], [], "Practice: this does not count", partial(self._practise, trials[1:], sitting)
            )
        else:
            self.sit(sitting)

    def _ask(
        self, trial: Trial, draft: list[int | None], stage: str, answered: Callable[[], object]
    ) -> TrialPage:
        kind = self.plan.design.kind
        names = (*trial.stimuli, REFERENCE) if kind == MUSHRA else trial.stimuli
        tracks = [self.plan.stimulus(trial.item, name) for name in names]
        audition = Audition(self.player, tracks, whole=kind == P835)
        page = TrialPage(audition, trial.scale, draft or [None] * trial.value_count)
        self._turn_to(page, stage, answered)
        if audition.whole:
            page.choose(0)
        return page

    def _turn_to(self, page: Page, stage: str, onward: Callable[[], object]) -> None:
        self.workers.cancel("scores")
        self.page.leave()
        self.page.hide()
        self._column.removeWidget(self.page)
        self.page.deleteLater()
        self.page = page
        self._column.addWidget(page, 1)
        page.done.connect(lambda: self._attempt(onward))
        page.failed.connect(self.notice.warn)
        self.notice.dismiss()
        self.stage.setText(stage)
        self.progress.hide()
        page.show()
        page.setFocus()

    def _attempt(self, step: Callable[[], object]) -> None:
        try:
            step()
        except WorkbenchError as error:
            self.notice.warn(str(error))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.close()
        elif not self.page.isAncestorOf(self.focusWidget()):  # after a click on a message, say
            self.page.keyPressEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self._colours is not theme.colours():
            self._colours = theme.colours()
            self.setStyleSheet(look.style_sheet())
            icons.recolour(self)
            self.page.recolour()

    def closeEvent(self, event: QCloseEvent) -> None:
        if isinstance(self.page, TrialPage):
            self.page.keep_draft()
        self.page.leave()
        self.player.close()
        self.workers.close()
        self.left.emit()


def run_alone(plan: Plan, name: str) -> int:
    """The test without the main window."""
    made = application()
    preferences = Preferences(made)
    theme.apply(preferences.display.theme)
    room = Room(plan, preferences)
    room.greet(name)
    room.show()
    return made.exec()
