"""The chosen pane's settings: one slider first, and the papers' symbols a click further."""

from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QScrollArea, QToolButton, QVBoxLayout, QWidget

from workbench.engine import SHORTEST_NOISE_S
from workbench.methods import METHODS, Method
from workbench.methods.base import MethodSettings
from workbench.methods.recipe import Recipe
from workbench.project.pane import MethodPane
from workbench.ui.forms import Choice, Form, Slider
from workbench.ui.history import History
from workbench.ui.icons import decorate
from workbench.ui.panes.context import Context
from workbench.ui.panes.overlays import OVERLAYS
from workbench.ui.widgets import Elided, button, label, tooltip

_STRENGTH = MethodSettings.declarations()["max_reduction_db"]
_UNLIMITED = int(_STRENGTH.high or 0) + 1  # the slider's last step


def _has_paper(method: Method) -> bool:
    return bool(method.module.PAPER != method.module.DEFAULTS)


def _advanced_names(recipe: Recipe) -> list[str]:
    return [each for each in recipe.settings.declarations() if each not in ("max_reduction_db", "noise")]


def _column(parent: QWidget, *widgets: QWidget) -> QVBoxLayout:
    column = QVBoxLayout(parent)
    column.setContentsMargins(0, 0, 0, 0)
    column.setSpacing(6)
    for widget in widgets:
        column.addWidget(widget)
    return column


class _Fold(QWidget):
    def __init__(self, title: str, content: QWidget) -> None:
        super().__init__()
        self.handle = QToolButton()
        self.handle.setText(title)
        self.handle.setCheckable(True)
        self.handle.setProperty("kind", "heading")
        self.handle.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.handle.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._content = content
        _column(self, self.handle, content)
        self.handle.toggled.connect(self._open)
        self._open(False)

    def _open(self, opened: bool) -> None:
        decorate(self.handle, "opened" if opened else "closed")
        self._content.setVisible(opened)


class SettingsPanel(QScrollArea):
    def __init__(self, context: Context, history: History) -> None:
        super().__init__(widgetResizable=True)
        self._history = history
        self._session, self._view, preferences = context.session, context.view, context.preferences
        self.shown: MethodPane | None = None
        self._overlays_title = Elided("heading")
        self._title, self._summary = Elided("heading"), label(kind="muted", wrap=True)
        self.method = Choice({name: method.title for name, method in METHODS.items()})
        self.method.edited.connect(self._change_method)
        self.strength = Slider()
        self.strength.setRange(0, _UNLIMITED)
        self.strength.setToolTip(_STRENGTH.help)
        self.strength.setAccessibleName(_STRENGTH.label)
        self.strength.valueChanged.connect(
            lambda db: self._edit("max_reduction_db", None if db == _UNLIMITED else db)
        )
        self._strength_text = label(kind="muted")
        self.noise = Choice()
        self.noise.edited.connect(lambda value: self._edit("noise", value))
        self.learn = button("Learn from the selection", self._learn_noise)
        self.paper = QCheckBox("The paper's settings")
        self.paper.setToolTip(
            "The paper's exact configuration, instead of what scores best on real recordings"
        )
        self.paper.clicked.connect(self._change_preset)
        self.overlays = {name: self._overlay_box(name) for name in OVERLAYS}
        self._forms: dict[str, Form] = {}
        self._advanced = QWidget()
        self.reset = button("Reset", self._reset)
        self._forms_column = _column(self._advanced, self.reset)
        self.advanced = _Fold("All settings", self._advanced)
        self.advanced.handle.toggled.connect(self._present)
        self.display = Form(preferences.display)
        self.display.edited.connect(
            lambda name, value: preferences.set_display(preferences.display.changed(**{name: value}))
        )
        preferences.display_changed.connect(lambda: self.display.present(preferences.display))
        self.display_fold = _Fold("Display", self.display)
        self._lay_out()
        session, view = self._session, self._view
        for signal in (
            session.current_changed,
            session.panes_changed,
            session.pane_changed,
            view.roles_changed,
        ):
            signal.connect(self._present)
        view.selection_changed.connect(self._offer_learning)

    def _lay_out(self) -> None:
        strength_row, self._noise_part, self._method_part, content = (QWidget() for _ in range(4))
        row = QHBoxLayout(strength_row)
        row.setContentsMargins(0, 6, 0, 0)
        row.addWidget(label(_STRENGTH.label, "heading"), 1)
        row.addWidget(self._strength_text)
        _column(
            self._noise_part, label("Noise estimate", "heading"), self.noise, self.learn
        ).setContentsMargins(0, 6, 0, 4)
        method = self._title, self.method, self._summary
        _column(
            self._method_part,
            *method,
            strength_row,
            self.strength,
            self._noise_part,
            self.paper,
            self.advanced,
        )
        column = _column(content, self._method_part)
        column.setContentsMargins(12, 4, 12, 12)
        column.addSpacing(6)
        for widget in (self._overlays_title, *self.overlays.values(), self.display_fold):
            column.addWidget(widget)
        column.addStretch()
        self.setWidget(content)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumWidth(20 * self.fontMetrics().horizontalAdvance("0") + 100)

    def _overlay_box(self, name: str) -> QCheckBox:
        box = QCheckBox(OVERLAYS[name].title)
        box.setToolTip(tooltip(OVERLAYS[name].help))
        box.clicked.connect(lambda on: self._session.set_overlay(self._view.now.chosen, name, on))
        return box

    @property
    def _pane(self) -> MethodPane:
        assert self.shown
        return self.shown

    def _change_preset(self, paper: bool) -> None:
        """The settings that the user has changed stay."""
        old = self._pane.recipe
        kept = {name: getattr(old.settings, name) for name in old.changes}
        self._history.set_recipe(
            self._pane, Recipe.of(old.method.name, paper).changed(**kept), "switching the preset"
        )

    def _reset(self) -> None:
        old = self._pane.recipe
        self._history.set_recipe(self._pane, Recipe.of(old.method.name, old.paper), "resetting the settings")

    def _change_method(self, name: str) -> None:
        """The preset and a learned noise stay, where the new method has such things."""
        old = self._pane.recipe
        recipe = Recipe.of(name, old.paper and _has_paper(METHODS[name]))
        if "noise" in old.changes and "noise" in recipe.settings.declarations():
            recipe = recipe.changed(noise=old.changes["noise"])
        if recipe.method != old.method:
            self._history.set_recipe(self._pane, recipe, "changing the method")

    def _edit(self, name: str, value: Any) -> None:
        if (recipe := self._pane.recipe.changed(**{name: value})) != self._pane.recipe:
            self._session.set_recipe(self._pane, recipe)

    def _learn_noise(self) -> None:
        assert self._view.now.selection
        self._edit("noise", "{:.3f}:{:.3f}".format(*self._view.now.selection))

    def _offer_learning(self) -> None:
        start, stop = self._view.now.selection or (0, 0)
        self.learn.setEnabled(stop - start >= SHORTEST_NOISE_S + 0.002)
        self.learn.setToolTip(f"Drag over at least {SHORTEST_NOISE_S:g} s of noise alone first")

    def _present(self) -> None:
        if self._session.current is None:
            return
        recording, view = self._session.recording, self._view.now
        self._overlays_title.setText(f"Overlays on {view.chosen.title}")
        for name, box in self.overlays.items():
            box.setChecked(name in view.chosen.overlays)
        if self.shown and (form := self._forms.get(self.shown.recipe.method.name)):
            form.present(self.shown.recipe.settings)  # a half-typed number must not reach the next pane
        # While a file's pane is heard the last method's settings stay, so that A/B does not upset the panel.
        candidates = (view.chosen, self.shown, view.b, *recording.panes)
        pane = self.shown = next(
            (each for wanted in candidates for each in recording.method_panes if each is wanted), None
        )
        self._method_part.setVisible(pane is not None)
        if pane is None:
            return
        self._title.setText(f"Pane {recording.panes.index(pane) + 1}")
        recipe, declared = pane.recipe, pane.recipe.settings.declarations()
        self.method.present(recipe.method.name)
        self._summary.setText(recipe.method.summary)
        self.paper.setChecked(recipe.paper)
        self.paper.setVisible(_has_paper(recipe.method))
        decibels = recipe.settings.max_reduction_db
        with QSignalBlocker(self.strength):
            self.strength.setValue(_UNLIMITED if decibels is None else round(decibels))
        self._strength_text.setText("no limit" if decibels is None else f"up to {decibels:g} dB")
        self._noise_part.setVisible("noise" in declared)
        if "noise" in declared:
            noise, choices = getattr(recipe.settings, "noise"), dict(declared["noise"].choices)  # noqa: B009
            self.noise.offer(
                choices if noise in choices else choices | {noise: f"From {noise.replace(':', ' to ')} s"}
            )
            self.noise.present(noise)
            self._offer_learning()
        self.advanced.setVisible(bool(_advanced_names(recipe)))
        if self.advanced.handle.isChecked():
            for form in [self.form, *self._forms.values()]:
                form.setVisible(form is self.form)
            self.form.present(recipe.settings)

    @property
    def form(self) -> Form:
        """That of the shown pane's method. It takes a while to make, so it waits until it is wanted."""
        recipe = self._pane.recipe
        if (name := recipe.method.name) not in self._forms:
            self._forms[name] = Form(recipe.settings, _advanced_names(recipe))
            self._forms[name].edited.connect(self._edit)
            self._forms_column.insertWidget(0, self._forms[name])
        return self._forms[name]
