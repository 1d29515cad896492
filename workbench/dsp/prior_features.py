"""What the learned prior sees of a recording. Training and use share this code.

The lowest 256 bins of 32 ms frames are gathered into 128 cells: single bins to 3 kHz, pairs to 4 kHz and
eights to 8 kHz. Each cell of each frame gets these planes, none of which depends on the level:

    0     log power over the level of the surrounding three seconds
    1, 2  log power over the cell's floor, and over its mean, in those seconds
    3, 4  where in the frame the energy lies: early or late, and central or not
    5, 6  the advance of the phase, which tells a steady partial and its place within the bin

Digital silence and padding have all planes zero, and count in no mean."""

import numpy as np
from numpy import float32 as f32

from workbench.arrays import Floats, Spectra
from workbench.dsp.fastmath import TINY, log
from workbench.dsp.framing import Framing
from workbench.dsp.jit import kernel

BINS, CELLS, PLANES = 256, 128, 7
SINGLES, PAIRS, EIGHTS = 96, 16, 16
WIDTHS = np.repeat([1, 2, 8], [SINGLES, PAIRS, EIGHTS])
CENTRES = np.cumsum(WIDTHS) - (WIDTHS + 1) / 2  # in bins
GROUP = 8  # frames that share their means, and that the network's coarsest level takes as one
_REACH = 12  # groups on each side that enter a mean
_DEPTH = f32(1e-6)  # power this far under the level counts as none


def prior_framing(rate: int) -> Framing:
    return Framing.timed(rate, 32, 0.5, "sqrt-hann")


def describe(spectra: Spectra, framing: Framing, lead: int = 0) -> Floats:
    """(rows, PLANES, CELLS): `lead` rows of padding, the frames, and padding up to a whole group."""
    planes = np.zeros((-(-(lead + len(spectra)) // GROUP) * GROUP, PLANES, CELLS), f32)
    advance = 2 * np.pi * framing.hop / framing.size * np.arange(BINS)
    _measure(spectra, np.cos(advance).astype(f32), np.sin(advance).astype(f32), planes[lead:])
    _normalise(planes)
    return planes


@kernel
def _measure(spectra: Spectra, cos: Floats, sin: Floats, planes: Floats) -> None:
    """Fills in the phase planes, and leaves the plain power in plane 0."""
    recent = np.zeros((3, 2, BINS + 3), f32)
    per_bin = np.zeros((PLANES, BINS), f32)
    split(spectra[0], recent[0])
    for m in range(len(spectra)):
        before, now, after = recent[(m + 2) % 3], recent[m % 3], recent[(m + 1) % 3]
        split(spectra[min(m + 1, len(spectra) - 1)], after)
        power, late, central = per_bin[0], per_bin[3], per_bin[4]
        for k in range(BINS):
            re, im = now[0, k + 1], now[1, k + 1]
            low_re, low_im, high_re, high_im = now[0, k], now[1, k], now[0, k + 2], now[1, k + 2]
            power[k] = re * re + im * im
            sides = low_re * low_re + low_im * low_im + high_re * high_re + high_im * high_im
            scale = f32(1) / (power[k] + f32(0.5) * sides + TINY)
            late[k] = ((low_im - high_im) * re - (low_re - high_re) * im) * scale
            central[k] = ((low_re + high_re) * re + (low_im + high_im) * im) * scale
        steady, sharp = per_bin[5], per_bin[6]
        for k in range(BINS):
            re, im = now[0, k + 1], now[1, k + 1]
            old_re, old_im, new_re, new_im = (
                before[0, k + 1],
                before[1, k + 1],
                after[0, k + 1],
                after[1, k + 1],
            )
            sides = old_re * old_re + old_im * old_im + new_re * new_re + new_im * new_im
            scale = f32(1) / (re * re + im * im + f32(0.5) * sides + TINY)
            turn_re = ((new_re + old_re) * re + (new_im + old_im) * im) * scale
            turn_im = ((new_im - old_im) * re - (new_re - old_re) * im) * scale
            steady[k] = turn_re * cos[k] + turn_im * sin[k]
            sharp[k] = turn_im * cos[k] - turn_re * sin[k]
        for plane in (0, 3, 4, 5, 6):
            _gather(per_bin[plane], planes[m, plane])


@kernel
def split(spectrum: Spectra, parts: Floats) -> None:
    """Into a real and an imaginary row of BINS + 3, whose ends stay zero."""
    for k in range(min(len(spectrum), BINS + 1)):
        parts[0, k + 1], parts[1, k + 1] = spectrum[k].real, spectrum[k].imag


@kernel
def _gather(bins: Floats, cells: Floats) -> None:
    for c in range(SINGLES):
        cells[c] = bins[c]
    for c in range(PAIRS):
        cells[SINGLES + c] = f32(0.5) * (bins[SINGLES + 2 * c] + bins[SINGLES + 2 * c + 1])
    for c in range(EIGHTS):
        total = f32(0)
        for k in range(8):
            total += bins[SINGLES + 2 * PAIRS + 8 * c + k]
        cells[SINGLES + PAIRS + c] = f32(0.125) * total


@kernel
def _normalise(planes: Floats) -> None:
    rows, groups = len(planes), len(planes) // GROUP
    sounding, counts, amplitudes = np.zeros(rows, np.bool_), np.zeros(groups, f32), np.zeros((groups, 1), f32)
    for m in range(rows):
        amplitude = f32(0)
        for c in range(CELLS):
            amplitude += np.sqrt(planes[m, 0, c])
        sounding[m] = amplitude > 1e-11
        counts[m // GROUP] += sounding[m]
        amplitudes[m // GROUP, 0] += amplitude / f32(CELLS)
    levels = surrounding_mean(amplitudes, counts)[:, 0] ** 2

    # The floor is a harmonic mean, so the quiet frames decide it.
    logs, inverses = np.zeros((groups, CELLS), f32), np.zeros((groups, CELLS), f32)
    for m in range(rows):
        if not sounding[m]:
            continue
        before, now, after = planes[max(m - 1, 0), 0], planes[m, 0], planes[min(m + 1, rows - 1), 0]
        least, log_power = _DEPTH * levels[m // GROUP] + TINY, planes[m, 1]
        log_sum, inverse_sum = logs[m // GROUP], inverses[m // GROUP]
        for c in range(CELLS):
            log_power[c] = log(now[c] + least)
            log_sum[c] += log_power[c]
            inverse_sum[c] += f32(1) / ((before[c] + now[c] + after[c]) * f32(1 / 3) + least)
    logs, inverses = surrounding_mean(logs, counts), surrounding_mean(inverses, counts)

    for m in range(rows):
        row, group = planes[m].ravel(), m // GROUP
        if not sounding[m]:
            row[:] = 0
            continue
        least, log_level = _DEPTH * levels[group] + TINY, log(levels[group] + TINY)
        inverse_floor, mean = inverses[group], logs[group]
        for c in range(CELLS):
            trust, log_power = f32(1.5) * row[c] / (row[c] + least), row[CELLS + c]
            row[c] = f32(0.25) * (log_power - log_level) + f32(0.5)
            row[CELLS + c] = f32(0.4) * (log_power + log(inverse_floor[c])) - f32(0.4)
            row[2 * CELLS + c] = f32(0.5) * (log_power - mean[c])
            for plane in range(3, PLANES):
                row[plane * CELLS + c] *= trust


@kernel
def surrounding_mean(sums: Floats, counts: Floats) -> Floats:
    """The mean per frame over the groups within reach, the nearer ones weighing more."""
    means = np.zeros_like(sums)
    for group in range(len(sums)):
        mean, frames = means[group], TINY
        for other in range(max(0, group - _REACH), min(len(sums), group + _REACH + 1)):
            weight = f32(1 - ((other - group) / (_REACH + 1)) ** 2)
            frames += weight * counts[other]
            for c in range(len(mean)):
                mean[c] += weight * sums[other, c]
        mean /= frames
    return means
