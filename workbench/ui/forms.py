"""Forms that are made from the settings' declarations."""

import math
from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import QEvent, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QComboBox, QDialog, QDoubleSpinBox, QFormLayout, QSlider, QWidget

from workbench.settings import Declaration, Declared
from workbench.ui.widgets import label, tooltip

_FIELD_MARGINS = 40  # pixels, with the arrows


def _turn_wheel(widget: QWidget, event: QWheelEvent, turn: Callable[[QWheelEvent], None]) -> None:
    """Scrolling a form must not change the settings that pass under the mouse."""
    turn(event) if widget.hasFocus() else event.ignore()


class Slider(QSlider):
    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        _turn_wheel(self, event, super().wheelEvent)


class Choice(QComboBox):
    edited = Signal(object)

    def __init__(self, choices: dict[str, str] | None = None) -> None:
        super().__init__()
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(7)
        self.offer(choices or {})
        self.activated.connect(lambda: self.edited.emit(self.currentData()))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        _turn_wheel(self, event, super().wheelEvent)

    def offer(self, choices: dict[str, str]) -> None:
        if choices != getattr(self, "_choices", None):
            self._choices = choices
            self.clear()
            for value, text in choices.items():
                self.addItem(text, value)

    def present(self, value: str) -> None:
        """A value that is not among the choices is shown as it is."""
        self.removeItem(len(self._choices))
        if value not in self._choices:
            self.addItem(value, value)
        self.setCurrentIndex(self.findData(value))


class Number(QDoubleSpinBox):
    """Outside a dialog it gives the keys back once it is set, or a pane's number would overwrite it."""

    edited = Signal(object)

    def __init__(self, declaration: Declaration) -> None:
        super().__init__()
        assert declaration.low is not None and declaration.high is not None
        fine = declaration.high - declaration.low <= 5 and not declaration.whole
        step = (
            0.01
            if fine
            else 1
            if declaration.whole
            else 10 ** math.floor(math.log10(declaration.high - declaration.low) - 1)
        )
        self.setDecimals(0 if declaration.whole else 3 if fine else 1)
        self.setSingleStep(step if fine else max(1, min(step, 10)))
        self.setRange(declaration.low - (self.singleStep() if declaration.unset else 0), declaration.high)
        self.setSpecialValueText(declaration.unset)
        self.setSuffix(f" {declaration.unit}".rstrip())
        self.setKeyboardTracking(False)
        self.setCorrectionMode(self.CorrectionMode.CorrectToNearestValue)
        low = declaration.low
        self.valueChanged.connect(
            lambda value: self.edited.emit(None if declaration.unset and value < low else value)
        )
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        _turn_wheel(self, event, super().wheelEvent)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            plain = not event.modifiers() & ~Qt.KeyboardModifier.ShiftModifier
            if plain and (event.text().isalpha() or event.key() == Qt.Key.Key_Space) and self._let_go():
                return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._let_go()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """On an arrow; the text has its own events."""
        super().mouseReleaseEvent(event)
        self._let_go()

    def _let_go(self) -> bool:
        if isinstance(self.window(), QDialog):
            return False
        self.clearFocus()
        return True

    def textFromValue(self, value: float) -> str:
        return self.locale().toString(value, "g", 6).replace(self.locale().groupSeparator(), "")

    def present(self, value: float | None) -> None:
        with QSignalBlocker(self):
            self.setValue(self.minimum() if value is None else value)


class Form(QWidget):
    edited = Signal(str, object)  # a setting's name and its new value

    def __init__(self, settings: Declared, names: Iterable[str] | None = None) -> None:
        super().__init__()
        declarations = settings.declarations()
        self.fields: dict[str, Any] = {}
        self.rows = form_layout(self)
        self.rows.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        for name in declarations if names is None else names:
            declared = declarations[name]
            field = self.fields[name] = (
                Choice(dict(declared.choices)) if declared.choices else Number(declared)
            )
            texts = dict(declared.choices).values() or ["00000"]  # a long choice goes below its title
            field.setMinimumWidth(max(map(self.fontMetrics().horizontalAdvance, texts)) + _FIELD_MARGINS)
            field.edited.connect(lambda value, name=name: self.edited.emit(name, value))
            title = label(declared.label)
            for widget in (title, field):
                widget.setToolTip(tooltip(f"{declared.help} ({name})"))
            field.setAccessibleName(declared.label)
            self.rows.addRow(title, field)
        self.present(settings)

    def present(self, settings: Declared) -> None:
        for name, field in self.fields.items():
            field.present(getattr(settings, name))


def form_layout(parent: QWidget | None = None) -> QFormLayout:
    rows = QFormLayout(parent)
    rows.setContentsMargins(0, 0, 0, 0)
    rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    return rows
