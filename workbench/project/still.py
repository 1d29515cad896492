"""A still of a recording, for a worker that draws it while the user goes on."""

import copy
from collections.abc import Iterator
from dataclasses import replace

from workbench.project.pane import Pane
from workbench.project.recording import Recording
from workbench.project.survey import BLOCK_S, Survey


def frozen(recording: Recording) -> Recording:
    """A copy that shares the sound, but that later edits do not reach."""
    still = copy.copy(recording)
    still.noisy, still.reference = copy.copy(recording.noisy), copy.copy(recording.reference)
    twins: dict[Pane | None, Pane] = {pane: copy.copy(pane) for pane in recording.panes}
    twins[recording.noisy] = still.noisy
    if still.reference:
        twins[recording.reference] = still.reference
    for pane in recording.panes:
        twins[pane].other = twins.get(pane.other)
        Survey.share(pane, twins[pane])
    still.panes = [twins[pane] for pane in recording.panes]
    still.view = replace(recording.view, maximised=twins.get(recording.view.maximised))
    return still


def catch_up(still: Recording) -> Iterator[None]:
    """Compute the results and artifacts that its view lacks. A pane may draw on any other's."""
    first, last = still.view.time
    start, stop = still.frames((first - 2 * BLOCK_S, last + 2 * BLOCK_S))  # artifacts need their surroundings
    for pane in still.method_panes:
        if not pane.problem and (pane.track is None or pane.track.missing(start, stop)):
            pane.result = still.start(pane.recipe)
            for _ in pane.result.fill(focus=lambda: start):
                if not pane.result.audio.missing(start, stop):
                    break
                yield
    for each in still.panes:
        if "artifacts" in each.overlays and (survey := Survey.of(still, each)):
            yield from survey.scan()
