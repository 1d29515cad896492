"""What the open recordings can give to a test."""

from workbench.arrays import Floats
from workbench.audio.track import Track
from workbench.listening.plan import REFERENCE
from workbench.listening.rendering import Material, unused_name
from workbench.methods.recipe import Recipe
from workbench.project.pane import FilePane, MethodPane, Pane
from workbench.project.recording import Recording
from workbench.ui.workers import stop_if_cancelled


class _OnDemand(Track):
    """A method's result. Reading it computes that stretch, unless a pane has it, so a worker reads it."""

    def __init__(self, recording: Recording, recipe: Recipe) -> None:
        super().__init__(recording.track.rate, recording.track.channels, recording.track.frames)
        self._recording, self._recipe = recording, recipe

    def _fill(self, start: int, samples: Floats) -> None:
        span = (start, start + len(samples))
        known = (pane.result for pane in self._recording.method_panes if pane.recipe == self._recipe)
        result = next((each for each in known if each and not each.audio.missing(*span)), None)
        if result is None:
            result = self._recording.start(self._recipe)
            for _ in result.fill(focus=lambda: start):
                stop_if_cancelled()
                if not result.audio.missing(*span):
                    break
        samples[:] = result.at_strength(self._recipe.settings.floor).read(*span)


def named_panes(recording: Recording) -> dict[str, Pane]:
    """By the name of the condition, which is the same for the like pane of another recording."""
    named: dict[str, Pane] = {}
    for pane in recording.panes:
        if pane is not recording.reference:
            named[unused_name(_name(recording, pane), [*named, REFERENCE])] = pane
    return named | ({REFERENCE: recording.reference} if recording.reference else {})


def portable_recipes(recordings: list[Recording]) -> dict[str, Recipe]:
    """The recipes of their panes that can be run on any recording."""
    return {
        name: pane.recipe
        for recording in recordings
        for name, pane in named_panes(recording).items()
        if isinstance(pane, MethodPane) and not _learns_noise(pane.recipe)
    }


def material(recording: Recording, recipes: dict[str, Recipe]) -> Material:
    """Its selection, in the versions that its panes have, and in those of `recipes`."""
    versions: dict[str, Track] = {}
    for name, pane in named_panes(recording).items():
        if track := _OnDemand(recording, pane.recipe) if isinstance(pane, MethodPane) else pane.track:
            versions[name] = track
    versions |= {
        name: _OnDemand(recording, recipe) for name, recipe in recipes.items() if name not in versions
    }
    return Material(recording.name, recording.track, versions, recording.frames(recording.view.selection))


def _learns_noise(recipe: Recipe) -> bool:
    noise = recipe.changes.get("noise")
    return noise is not None and noise not in recipe.settings.declarations()["noise"].choices


def _name(recording: Recording, pane: Pane) -> str:
    if isinstance(pane, MethodPane):
        changes = pane.recipe.changes | ({"noise": "learned"} if _learns_noise(pane.recipe) else {})
        details = ["paper"] * pane.recipe.paper + [f"{name}={value}" for name, value in changes.items()]
        return f"{pane.title} ({', '.join(details)})" if details else pane.title
    if isinstance(pane, FilePane) and pane.role == "imported":
        # Tools write talk-tool.wav, or tool/talk.wav.
        before, found, after = pane.title.partition(recording.path.stem)
        apart = found and not (before[-1:].isalnum() or after[:1].isalnum())
        return ((before + after).strip("-_. ") or pane.path.parent.name) if apart else pane.title
    return pane.title
