"""EM, iteration by iteration."""

from dataclasses import replace

import numpy as np

from workbench.methods import em
from workbench.project.levels import noise_level
from workbench.ui.inspector.chart import BOLD, DASHED, DOTTED, FAINT, LINE, PATH, RING, Axis, Chart, Series
from workbench.ui.inspector.level_charts import FREQUENCY_LABEL, LEVEL_LABEL, frame_levels
from workbench.ui.inspector.probe import Probe

LEAST_ITERATIONS = 20  # a frame that had fewer is taken on this far, to show what more would do
_MOST_CURVES = 6
_NEEDS = ("noisy", "start", "noise", "iterations", "ar_band_hz", "speech_ar", "noise_ar")


def charts(probe: Probe) -> tuple[Chart, Chart]:
    subject = probe.having("iterations")
    steps = Axis("Iteration", (0, LEAST_ITERATIONS)), Axis("Rise (nats per sample)")
    likelihood = Chart("Log-likelihood, from the start", *steps)
    envelopes = Chart("Speech envelope", Axis(FREQUENCY_LABEL, probe.band), Axis(LEVEL_LABEL, probe.levels))
    if not (subject and subject.result and (rows := probe.inner(subject.result, _NEEDS))):
        excuse = (subject.pane.problem or "Working…") if subject else "Add an EM pane to see its iterations."
        return replace(likelihood, excuse=excuse), replace(envelopes, excuse=excuse)
    history = em.history(rows, rows, 0, subject.result.run.framing.bin_hz, LEAST_ITERATIONS)
    likelihood = _likelihood(likelihood, history, subject.ink)
    behind = [
        replace(frame_levels(probe, each), style=FAINT if each.style.width else each.style)
        for each in probe.subjects
        if each.track in (probe.noisy, probe.reference)
    ]
    series = [*behind, *_envelopes(probe, history, subject.ink)]
    return likelihood, replace(
        envelopes, title=f"{subject.name}'s envelopes at {probe.when}", series=series, marker=probe.hz
    )


def _likelihood(empty: Chart, history: em.History, ink: int | str) -> Chart:
    gains, used = history.log_likelihood - history.log_likelihood[0], slice(history.used, history.used + 1)
    counts, top = np.arange(len(gains)), 1.1 * max(float(gains.max()), 1e-3)
    return replace(
        empty,
        x=replace(empty.x, range=(-0.5, max(LEAST_ITERATIONS, len(gains) - 1) + 0.5)),
        y=replace(empty.y, range=(min(0.0, float(gains.min())) - 0.05 * top, top)),
        series=[
            Series("Log-likelihood", ink, PATH, counts, gains),
            Series("Made the sound", "text", RING, counts[used], gains[used]),
        ],
        caption=f"This frame had {history.used} iteration{'s' * (history.used != 1)}",
    )


def _envelopes(probe: Probe, history: em.History, ink: int | str) -> list[Series]:
    speech, noise = (
        noise_level(each, probe.rate, probe.window_ms) for each in (history.speech, history.noise)
    )
    between = speech[np.unique(np.geomspace(1, max(1, len(speech) - 1), _MOST_CURVES).astype(int))[:-1]]
    hz = np.tile(np.append(history.hz, history.hz[-1]), len(between))
    return [
        Series("Noise", "text", DOTTED, history.hz, noise[history.used]),
        Series("Start", "a", DASHED, history.hz, speech[0]),
        Series(
            "Between", "accent", FAINT, hz, np.pad(between, ((0, 0), (0, 1)), constant_values=np.nan).ravel()
        ),
        Series("Last", "accent", LINE, history.hz, speech[-1]),
        Series("Made the sound", ink, BOLD, history.hz, speech[history.used]),
    ]
