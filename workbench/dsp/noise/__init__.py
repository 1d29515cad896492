"""Noise trackers. Each is a module here with

    track(samples, power, framing) -> noise power, (frames, bins), positive everywhere

and any method can use any of them."""

from importlib import import_module

from workbench.arrays import Floats
from workbench.dsp.framing import Framing

TRACKERS = {
    "tracked": "Tracked, looking both ways",
    "hendriks": "Hendriks' MMSE tracker",
    "martin": "Martin's minimum statistics",
    "learned": "Learned prior (from Auto)",
}


def track(tracker: str, samples: Floats, power: Floats, framing: Framing) -> Floats:
    return import_module(f"{__name__}.{tracker}").track(samples, power, framing)
