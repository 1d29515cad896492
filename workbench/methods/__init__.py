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

    @property
    def module(self) -> ModuleType:
        return import_module(f"{__name__}.{self.name.replace('-', '_')}")


METHODS = {
    method.name: method
    for method in (
        Method("auto", "Auto", "A learned prior; the cleanest result"),
        Method("m-spu", "M-SPU", "MMSE amplitude estimator with speech presence uncertainty"),
        Method("m-sd", "M-SD", "M-SPU with the pitch harmonics as its prior mean"),
        Method("em", "EM", "Autoregressive models of speech and noise, fitted by fast EM"),
        Method("m-log", "M-LOG", "MMSE log-amplitude estimator with speech presence uncertainty"),
        Method("w-sd", "W-SD", "Soft decision between Wiener, sinusoidal and no speech"),
        Method("a1", "A1", "Berouti's spectral subtraction on minimum statistics"),
        Method("a2", "A2", "Generalized-gamma amplitude estimator on Hendriks' tracker"),
    )
}
DEFAULT_METHOD = "auto"


def find(name: str) -> Method:
    if name.lower() not in METHODS:
        raise UsageError(f"There is no method {name!r}; the methods are {', '.join(METHODS)}.")
    return METHODS[name.lower()]
