"""The menus and the toolbar. A feature adds its commands to a named section."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QSizePolicy, QToolButton, QWidget

from workbench.ui.icons import decorate

MENUS = {
    "&File": ("open", "attach", "project", "export", "batch", "close", "quit"),
    "&Edit": ("undo", "select", "marks", "pitch", "preset"),
    "&View": ("zoom", "band", "docks"),
    "P&ane": ("show", "compare", "arrange", "run"),
    "&Play": ("transport", "hear", "device"),
    "&Tools": ("clean", "artifacts", "listen", "mix"),
    "&Help": ("help",),
}
TOOLBAR = ("open", "transport", "hear", "zoom", None, "docks", "finish")  # None is the gap

Condition = Callable[[], object]


class Commands:
    """A command's state is derived from its conditions whenever the window calls `update`."""

    def __init__(self, window: QMainWindow, has_recording: Condition) -> None:
        self._window, self._has_recording = window, has_recording
        self._conditions: dict[QAction, tuple[Condition, Condition | None]] = {}
        self.menus: dict[str, QMenu] = {}  # by section
        self.submenus: dict[str, QMenu] = {}  # by title
        self._ends: dict[str, QAction] = {}
        for title, sections in MENUS.items():
            menu = QMenu(title, window)
            window.menuBar().addMenu(menu)
            for section in sections:
                self.menus[section], self._ends[section] = menu, menu.addSeparator()
        self.toolbar = window.addToolBar("Toolbar")
        self.toolbar.setObjectName("toolbar")
        self.toolbar.setMovable(False)
        self.toolbar.setIconSize(QSize(18, 18))
        self.toolbar.toggleViewAction().setVisible(False)
        self._worded: list[QToolButton] = []
        self._tool_ends: dict[str, QAction] = {}
        for group in TOOLBAR:
            if group is None:
                gap = QWidget()
                gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
                self.toolbar.addWidget(gap)
            else:
                self._tool_ends[group] = self.toolbar.addSeparator()
                self._tool_ends[group].setVisible(group not in ("zoom", "finish"))

    def add(
        self,
        section: str | QMenu | None,
        text: str,
        run: Callable[[], object],
        keys: str | Sequence[str] = (),
        *,
        when: Condition = lambda: True,
        checked: Condition | None = None,
        anytime: bool = False,
        tip: str = "",
    ) -> QAction:
        """Unless it is for `anytime`, a command and its conditions only run while a recording is open."""
        action = QAction(text, self._window)
        action.setShortcuts([QKeySequence(each) for each in ([keys] if isinstance(keys, str) else keys)])
        action.setCheckable(checked is not None)
        key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip((tip or action.iconText()) + (f" ({key})" if key else ""))

        def triggered() -> None:
            run()
            self.update()

        action.triggered.connect(triggered)
        self._conditions[action] = (
            lambda: (anytime or self._has_recording()) and when(),
            checked and (lambda: (anytime or self._has_recording()) and checked()),
        )
        self._window.addAction(action)
        if isinstance(section, QMenu):
            section.addAction(action)
        elif section:
            self.place(section, action)
        return action

    def adopt(self, section: str, action: QAction) -> None:
        """Take in a command that was made elsewhere, and is for an open recording."""
        self._conditions[action] = self._has_recording, None
        self._window.addAction(action)
        self.place(section, action)

    def place(self, section: str, action: QAction) -> None:
        self.menus[section].insertAction(self._ends[section], action)

    def submenu(
        self, section: str, text: str, fill: Callable[[QMenu], object] | None = None, anytime: bool = False
    ) -> QMenu:
        """`fill` makes its entries each time that it opens."""
        menu = self.submenus[text.replace("&", "")] = QMenu(text, self._window)
        self.place(section, menu.menuAction())
        self._conditions[menu.menuAction()] = (lambda: anytime or self._has_recording(), None)
        if fill:
            menu.aboutToShow.connect(menu.clear)
            menu.aboutToShow.connect(lambda: fill(menu))
        return menu

    def tool(self, group: str, action: QAction, icon: str, text: str = "", primary: bool = False) -> None:
        """Put a command on the toolbar too, with a word beside the icon if there is `text`."""
        self.toolbar.insertAction(self._tool_ends[group], action)
        button = self.toolbar.widgetForAction(action)
        assert isinstance(button, QToolButton)
        action.setIconVisibleInMenu(False)
        decorate(action, icon, "on_accent" if primary else "text")
        button.setProperty("kind", "primary" if primary else "")
        if text:
            action.setIconText(text)
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            if group != "finish":
                self._worded.append(button)

    def fit_toolbar(self, width: int) -> None:
        """In a narrow window the words go, so that Clean up and Export stay in sight."""
        for style in (Qt.ToolButtonStyle.ToolButtonTextBesideIcon, Qt.ToolButtonStyle.ToolButtonIconOnly):
            for button in self._worded:
                button.setToolButtonStyle(style)
            if self.toolbar.sizeHint().width() <= width:
                return

    def update(self) -> None:
        for action, (enabled, checked) in self._conditions.items():
            action.setEnabled(bool(enabled()))
            if checked:
                action.setChecked(bool(checked()))

    def __getitem__(self, text: str) -> QAction:
        """The command with this text, less its & and its ellipsis."""
        return next(
            each for each in self._conditions if each.text().replace("&", "").removesuffix("…") == text
        )


def add_choice(menu: QMenu, text: str, chosen: bool, run: Callable[[], object]) -> QAction:
    """An entry of a menu that is filled as it opens."""
    action = menu.addAction(text.replace("&", "&&"))
    action.setCheckable(True)
    action.setChecked(chosen)
    action.triggered.connect(lambda: run())
    return action
