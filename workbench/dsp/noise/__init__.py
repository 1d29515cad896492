"""Noise trackers. Each is a module here with

    track(samples, power, framing) -> noise power, (frames, bins), positive everywhere

and any method can use any of them."""

from importlib import import_module

from workbench.arrays import Flags, Floats
from workbench.dsp.fastmath import TINY
from workbench.dsp.framing import Framing

TRACKERS = {
    "tracked": "Tracked, looking both ways",
    "hendriks": "Hendriks' MMSE tracker",
    "martin": "Martin's minimum statistics",
    "learned": "Learned prior (from Auto)",
}


def track(tracker: str, samples: Floats, power: Floats, framing: Framing) -> Floats:
    return import_module(f"{__name__}.{tracker}").track(samples, power, framing)


def digital_silence(power: Floats) -> Flags:
    """The frames that say nothing about the noise. Any sound leaks into the lowest bins, so these tell."""
    return power[:, :8].sum(axis=1) <= TINY
