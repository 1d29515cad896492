"""Numba kernels that cost nothing until they are first called."""

import sys
import zlib
from collections.abc import Callable
from functools import cache, cached_property, partial, update_wrapper
from pathlib import Path
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

# Everything that lets loops vectorise, without the promise that no value is NaN or infinite.
_FAST_MATH = {"nsz", "arcp", "contract", "afn", "reassoc"}

_being_compiled: list[object] = []


class _Kernel:
    def __init__(self, function: Callable[..., Any], **options: Any) -> None:
        self._function, self._options = function, options
        update_wrapper(self, function)

    @cached_property
    def compiled(self) -> Any:
        import numba

        _watch_compiler()
        options: dict[str, Any] = {
            "cache": True,
            "nogil": True,
            "fastmath": _FAST_MATH,
            "error_model": "numpy",
        }
        # Numba names its cache after the function, and only notices edits to that function's own file.
        self._function.__qualname__ += f"_{_fingerprint(self._function.__module__):08x}"
        dispatcher = numba.njit(**options | self._options)(self._function)
        dispatcher._cache.load_overload = partial(_load_cached, dispatcher._cache)
        return dispatcher

    @property
    def _numba_type_(self) -> Any:
        """Lets one kernel call another."""
        return self.compiled._numba_type_

    def __call__(self, *arguments: Any) -> Any:
        return self.compiled(*arguments)


class _Generated(_Kernel):
    @cached_property
    def _numba_type_(self) -> Any:
        from numba.core.registry import cpu_target
        from numba.extending import intrinsic

        made = intrinsic(self._function)
        cpu_target.typing_context.refresh()
        return cpu_target.typing_context.resolve_value_type(made)


def compiling() -> bool:
    """Whether any thread is compiling a kernel, rather than loading it from the cache."""
    return bool(_being_compiled)


@cache
def _watch_compiler() -> None:
    from numba.core import event

    class Watch(event.Listener):
        def on_start(self, started: object) -> None:
            _being_compiled.append(started)

        def on_end(self, _: object) -> None:
            _being_compiled.pop()

    event.register("numba:compile", Watch())


def _load_cached(stored: Any, signature: Any, context: Any) -> Any:
    """Numba's own loader first imports all that it could compile, which slows every short run.

    This leans on its inner names, so pyproject.toml holds numba to the tested minor version."""
    from numba.core.runtime import rtsys

    rtsys.initialize(context)
    return stored._load_overload(signature, context)


@cache
def _fingerprint(module: str) -> int:
    """Of a module's source, and that of every module from which it imports a kernel."""
    contents = vars(sys.modules[module])
    imported = {each.__module__ for each in contents.values() if isinstance(each, _Kernel)} - {module}
    return zlib.crc32(Path(contents["__file__"]).read_bytes(), sum(map(_fingerprint, imported)) % 2**32)


def kernel(function: Function) -> Function:
    """Compile on first call, cache on disk and release the GIL. Arguments are positional.

    `np.dot`, and reductions such as `sum` and `max`, make a cached kernel import scipy.linalg as it loads."""
    return cast(Function, _Kernel(function))


def inlined(function: Function) -> Function:
    """A small kernel that melts into its callers, so that their loops still vectorise."""
    return cast(Function, _Kernel(function, forceinline=True))


def generated(function: Callable[..., Any]) -> Any:
    """One of numba's intrinsics, for kernels to call: `function` writes its LLVM code."""
    return _Generated(function)
