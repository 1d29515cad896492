"""Speech Workbench's public Python API. Its names load on first use, so that the command starts at once."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from workbench.errors import UsageError, WorkbenchError

if TYPE_CHECKING:
    from workbench.api import PitchTrack, Result, enhance

__all__ = ["PitchTrack", "Result", "UsageError", "WorkbenchError", "enhance"]


def __getattr__(name: str) -> Any:
    if name in __all__:
        return getattr(import_module("workbench.api"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
