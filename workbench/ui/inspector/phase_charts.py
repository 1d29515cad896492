"""The complex plane."""

import math
from dataclasses import replace

import numpy as np

from workbench.dsp.framing import Framing
from workbench.project.levels import decibels
from workbench.project.recording import Range
from workbench.project.result import Result
from workbench.ui.inspector.chart import DOTTED, FAINT, PATH, RING, Axis, Chart, Series, Style, around
from workbench.ui.inspector.probe import Probe
from workbench.ui.panes.axes import round_step
from workbench.ui.widgets import clock

LONGEST_PATH_S = 2.0
UNSELECTED_PATH_S = 0.16
_CIRCLE = np.exp(2j * np.pi * np.linspace(0, 1, 49))


def _points(name: str, ink: int | str, style: Style, values: object) -> Series:
    points = np.atleast_1d(np.asarray(values, complex))
    return Series(name, ink, style, points.real, points.imag)


def _plane(title: str, unit: str, series: list[Series], caption: str = "", excuse: str = "") -> Chart:
    """The ranges hold the origin, and move in steps so that the axes do not tremble."""
    parts = [np.concatenate([[0.0], *(getattr(each, part) for each in series)]) for part in "xy"]
    ends = np.array([(np.nanmin(each), np.nanmax(each)) for each in parts])
    step = round_step(np.ptp(ends, axis=1).max() / 12 or 1.0)
    x, y = (
        Axis(f"{name} ({unit})", (step * math.floor(low / step - 0.6), step * math.ceil(high / step + 0.6)))
        for name, (low, high) in zip(("Real", "Imaginary"), ends, strict=True)
    )
    return Chart(title, x, y, series, square=True, caption=caption, excuse=excuse)


def this_bin(probe: Probe) -> Chart:
    """McCallum and Guillemin's Fig. 3, in units of the noise's amplitude."""
    unit, subject = "× noise", probe.having("mean", "estimate")
    if subject is None:
        return _plane("This bin", unit, [], excuse="Add a method's pane to see its estimate.")
    maps = ("noisy", "estimate", "noise", "mean", "prior_snr", "presence")
    rows = probe.inner(subject.result, [name for name in maps if name in subject.inner])
    title, caption, found = f"{subject.name} at {probe.when}", subject.pane.problem or "Working…", {}
    if rows and subject.result:
        framing = subject.result.run.framing
        index = min(round(probe.hz / framing.bin_hz), framing.bins - 1)
        values = {name: row[0, index] for name, row in rows.items()}
        values["clean"] = _clean(probe, framing, probe.frame(subject.result), index)
        found = {name: [value / np.sqrt(float(values["noise"]))] for name, value in values.items()}
        title += f", {index * framing.bin_hz:.0f} Hz"
        caption = _explain(values)
    noisy, mean, estimate, clean = (found.get(name, []) for name in ("noisy", "mean", "estimate", "clean"))
    series = [
        _points("Noise", "muted", DOTTED, _CIRCLE),
        _points("", "text", FAINT, [*(mean or [0]), *noisy]),
        _points("Observed Y", "muted", Style(symbol="s", size=9), noisy),
    ]
    if "mean" in subject.inner:
        series.append(_points("Mean μ", "accent", Style(symbol="d", size=12), mean))
    if probe.reference:
        series.append(_points("Reference", "text", RING, clean))
    series += [
        _points("", subject.ink, Style(1.5), [0, *estimate]),
        _points("Estimate", subject.ink, Style(symbol="o", size=9), estimate),
    ]
    return _plane(title, unit, series, caption)


def _clean(probe: Probe, framing: Framing, frame: int, index: int) -> complex:
    lead = -(-framing.length // 2 // framing.hop)
    samples = probe.samples(probe.reference, (frame - lead) * framing.hop, (frame + lead) * framing.hop)
    return complex(np.nan, np.nan) if samples is None else framing.analyse(samples)[lead, index]


def _explain(values: dict[str, np.generic]) -> str:
    heard, kept, noise = (float(np.abs(values[name])) for name in ("noisy", "estimate", "noise"))
    parts = [f"γ {decibels(heard**2) - decibels(noise):z.0f} dB"]
    if "prior_snr" in values:
        parts.append(f"ξ {decibels(values['prior_snr']):z.0f} dB")
    if "presence" in values:
        parts.append(f"presence {values['presence']:.2f}")
    parts.append(f"gain {decibels(kept**2) - decibels(heard**2):z.0f} dB")
    return "  ·  ".join(parts).replace("-", "−")


def harmonic_path(probe: Probe) -> Chart:
    """McCallum and Guillemin's Fig. 1: the harmonic at the cursor, less the phase that its pitch adds."""
    title, unit, subject = "A harmonic's path", "% FS", probe.having("mean")
    if subject is None:
        return _plane(title, unit, [], excuse="Add an M-SD pane to follow a harmonic.")
    hop = probe.display.hop
    start, stop = (round(each * probe.rate / hop) * hop for each in _stretch(probe))
    centres, result = range(start, stop + 1, hop), subject.result
    times = np.array(centres) / probe.rate
    pitch = result.trace("pitch", probe.channel, times) if result else np.full(len(times), np.nan)
    if result is None or np.isnan(pitch).all():
        legend = [Series(each.name, each.ink, PATH) for each in probe.subjects]
        return _plane(title, unit, legend, excuse="There is no pitch here." if result else "")
    voiced = pitch > 0
    order = max(1, round(probe.hz / np.interp(probe.seconds, times[voiced], pitch[voiced])))
    order = min(order, max(1, int(probe.rate / 2 / np.nanmax(pitch))))
    series, now = [], np.flatnonzero(np.array(centres) == round(probe.seconds * probe.rate / hop) * hop)
    for each, amplitudes in probe.follow(centres, order * _pitch_by_sample(probe, result, centres)):
        path = np.where(voiced, 100 * amplitudes, complex(np.nan, np.nan))
        series.append(_points("", each.ink, RING, path[now]))
        series.append(_points(each.name, each.ink, replace(PATH, width=each.style.width or 1.0), path))
    caption = f"{clock(times[0], 2)} to {clock(times[-1], 2)}, a dot every {1000 * hop / probe.rate:.0f} ms"
    return _plane(f"Harmonic {order}, phase-normalised", unit, series, caption)


def _stretch(probe: Probe) -> Range:
    """The selection, or as much of it as is near the cursor, or else a moment around the cursor."""
    if probe.selection:
        return around(probe.seconds, LONGEST_PATH_S, probe.selection)
    return around(probe.seconds, UNSELECTED_PATH_S, (0.0, probe.noisy.duration))


def _pitch_by_sample(probe: Probe, result: Result, centres: range) -> np.ndarray:
    start, stop = probe.reach(centres)
    times = result.frame_times(start / probe.rate, stop / probe.rate)
    pitch = result.trace("pitch", probe.channel, times)
    return np.interp(np.arange(start, stop) / probe.rate, times[pitch > 0], pitch[pitch > 0])
