"""The table of methods. A row's module, named after it, is loaded when it is first needed."""

from dataclasses import dataclass
from importlib import import_module
from types import ModuleType

from workbench.errors import UsageError


@dataclass(frozen=True)
class Method:
    name: str
    title: str
    summary: str
    inner: tuple[str, ...] = ()  # which maps and traces of its `Estimate` the window may offer

    @property
    def module(self) -> ModuleType:
        return import_module(f"{__name__}.{self.name.replace('-', '_')}")


_FILTER = ("noisy", "estimate", "noise")
_BAYESIAN = (*_FILTER, "prior_snr")
_SOFT = (*_BAYESIAN, "presence")
_VOICED = (*_SOFT, "mean")
_AR = (*_BAYESIAN, "speech_ar", "noise_ar", "iterations")

METHODS = {
    method.name: method
    for method in (
        Method("auto", "Auto", "A learned prior; the cleanest result", _BAYESIAN),
        Method("m-spu", "M-SPU", "MMSE amplitude estimator with speech presence uncertainty", _SOFT),
        Method("m-sd", "M-SD", "M-SPU with the pitch harmonics as its prior mean", _VOICED),
        Method("em", "EM", "Autoregressive models of speech and noise, fitted by fast EM", _AR),
        Method("m-log", "M-LOG", "MMSE log-amplitude estimator with speech presence uncertainty", _SOFT),
        Method("w-sd", "W-SD", "Soft decision between Wiener, sinusoidal and no speech", _VOICED),
        Method("a1", "A1", "Berouti's spectral subtraction on minimum statistics", _FILTER),
        Method("a2", "A2", "Generalized-gamma amplitude estimator on Hendriks' tracker", _BAYESIAN),
    )
}
DEFAULT_METHOD = "auto"


def find(name: str) -> Method:
    if name.lower() not in METHODS:
        raise UsageError(f"There is no method {name!r}; the methods are {', '.join(METHODS)}.")
    return METHODS[name.lower()]
