"""Stands in for the user at the window's questions and file dialogs."""

from workbench.ui import dialogs


class Answers:
    """Anything that is asked and was not expected fails the test."""

    def __init__(self, monkeypatch):
        self.questions, self._waiting = [], []
        monkeypatch.setattr(dialogs, "ask_choice", self._choose)
        for name in ("ask_file", "ask_target"):
            monkeypatch.setattr(dialogs, name, lambda *_: self._waiting.pop(0))

    def expect(self, *answers):
        """Buttons' texts and paths, in the order in which they will be asked for. None cancels."""
        assert not self._waiting, "an expected question never came"
        self._waiting = list(answers)

    def _choose(self, parent, question, *buttons, cancel=""):
        self.questions.append(question)
        assert self._waiting, f"unexpected: {question}"
        assert self._waiting[0] in (None, *buttons)
        return self._waiting.pop(0)
