"""Levels across frequency and across time, from the same samples and window as the panes' pictures."""

import numpy as np

from workbench.project.levels import ar_envelope, ar_names, decibels, noise_level, tone_level
from workbench.ui.inspector.chart import DASHED, DOTS, DOTTED, Axis, Chart, Series, around
from workbench.ui.inspector.probe import Probe, Subject

LEVEL_LABEL, FREQUENCY_LABEL = "Level (dB)", "Frequency (Hz)"
WIDEST_S = 1.2
_CLEAREST_HZ = 1600  # across a narrow dock, this keeps the harmonics apart


def spectrum(probe: Probe) -> Chart:
    series = [frame_levels(probe, each) for each in probe.subjects]
    if subject := probe.having("noise"):
        series.append(_noise(probe, subject))
    if subject := probe.having("speech_ar"):
        series += [_envelope(probe, subject, source) for source in ("speech", "noise")]
    if subject := probe.having("mean"):
        series.append(_harmonics(probe, subject))
    axes = Axis(FREQUENCY_LABEL, probe.band), Axis(LEVEL_LABEL, probe.levels)
    zoom = min(1.0, _CLEAREST_HZ / (probe.band[1] - probe.band[0]))
    return Chart(f"Spectrum at {probe.when}", *axes, series, marker=probe.hz, zoom=zoom)


def frame_levels(probe: Probe, subject: Subject) -> Series:
    framing, centre = probe.display, round(probe.seconds * probe.rate)
    samples = probe.samples(subject.track, centre - framing.hop, centre + framing.hop)
    if samples is None:
        return Series(subject.name, subject.ink, subject.style)
    levels = tone_level(framing.powers(samples)[1], framing)
    shown = slice(max(0, framing.bins_below(probe.band[0]) - 1), framing.bins_below(probe.band[1]) + 1)
    return Series(subject.name, subject.ink, subject.style, framing.frequencies[shown], levels[shown])


def _noise(probe: Probe, subject: Subject) -> Series:
    look = f"Noise ({subject.name})", "text", DASHED
    if not (subject.result and (rows := probe.inner(subject.result, ["noise"]))):
        return Series(*look)
    levels = noise_level(rows["noise"][0], probe.rate, probe.window_ms)
    return Series(*look, subject.result.run.framing.frequencies, levels)


def _envelope(probe: Probe, subject: Subject, source: str) -> Series:
    look = f"AR {source}", subject.ink, DASHED if source == "speech" else DOTTED
    if not (subject.result and (rows := probe.traces(subject.result, ar_names(source)))):
        return Series(*look)
    framing = subject.result.run.framing
    levels = noise_level(ar_envelope(rows, source, framing)[0], probe.rate, probe.window_ms)
    return Series(*look, framing.frequencies[: len(levels)], levels)


def _harmonics(probe: Probe, subject: Subject) -> Series:
    look = "Harmonic means", subject.ink, DOTS
    if not (rows := probe.traces(subject.result, ["pitch", "harmonics"])):
        return Series(*look)
    amplitudes = 2 * np.abs(rows["harmonics"][0])
    orders = np.flatnonzero(amplitudes) + 1
    return Series(*look, orders * rows["pitch"][0], decibels(amplitudes[orders - 1] ** 2))


def over_time(probe: Probe) -> Chart:
    """McCallum and Guillemin's Fig. 8."""
    in_view = probe.time[0] <= probe.seconds <= probe.time[1]
    start, stop = around(probe.seconds, WIDEST_S, probe.time if in_view else (0, probe.noisy.duration))
    hop = max(1, min(probe.display.hop // 2, round((stop - start) * probe.rate / 100)))
    centres = range(int(start * probe.rate) // hop * hop, int(stop * probe.rate) + hop + 1, hop)
    times = np.array(centres) / probe.rate
    series = [
        Series(each.name, each.ink, each.style, times, decibels(np.abs(amplitudes) ** 2))
        for each, amplitudes in probe.follow(centres, probe.hz)
    ]
    axes = Axis("Time (s)", (start, stop)), Axis(LEVEL_LABEL, probe.levels)
    return Chart(f"{probe.hz:.0f} Hz over time", *axes, series, marker=probe.seconds)
