"""The command line. Only the chosen command's module is loaded, so that --help answers at once.

A command's module gives `add_arguments(parser)` and `run(arguments) -> exit status`."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from workbench.errors import UsageError, WorkbenchError

PROGRAM = "speech-workbench"
DONE, FAILED, MISUSED, INTERRUPTED = 0, 1, 2, 130
COMMANDS = {
    "enhance": "Reduce the noise in files or whole folders",
    "methods": "List the methods, or the settings of one",
    "evaluate": "Score methods on a corpus with clean references",
    "mix": "Mix clean speech with noise at a chosen SNR",
    "listen": "Run a listening test, or work out its results",
}


def main(argv: Sequence[str] | None = None) -> int:
    if getattr(sys, "frozen", False):  # in the bundle, PESQ's processes start here too
        import multiprocessing

        multiprocessing.freeze_support()
    words = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe's encoding may lack "±", or a name's letters
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = _run_command(words[0], words[1:]) if words and words[0] in COMMANDS else _open_window(words)
        if sys.stdout:
            sys.stdout.flush()
    except WorkbenchError as error:
        print(f"{PROGRAM}: {error}", file=sys.stderr)
        return MISUSED if isinstance(error, UsageError) else FAILED
    except KeyboardInterrupt:
        print(f"\n{PROGRAM}: Interrupted.", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:  # as under `| head`; Python would complain once more on its way out
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return FAILED
    except OSError as error:  # a name that cannot even be looked up, or a full disk behind standard output
        print(f"{PROGRAM}: {error.filename or 'Cannot go on'}: {error.strerror or error}.", file=sys.stderr)
        return FAILED
    return status


def require_display(refusal: str) -> None:
    """Without one Qt would abort, and without its system libraries it cannot load."""
    displays = map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    if sys.platform == "linux" and not any(displays):
        raise WorkbenchError(refusal)
    try:
        import_module("PySide6.QtWidgets")
    except ImportError as error:
        raise WorkbenchError(f"Qt cannot start: {error}. docs/installing.md lists what it needs.") from error


def _run_command(name: str, words: list[str]) -> int:
    command = import_module(f"{__name__}.{name}")
    parser = argparse.ArgumentParser(f"{PROGRAM} {name}", description=f"{COMMANDS[name]}.")
    command.add_arguments(parser)
    arguments = parser.parse_args(words) if "--" in words else parser.parse_intermixed_args(words)
    _sweep()
    atexit.register(gc.freeze)  # a last collection among numba's objects would take 0.3 s
    return command.run(arguments)


def _open_window(words: list[str]) -> int:
    commands = "\n".join(f"  {name:<11}{summary}" for name, summary in COMMANDS.items())
    parser = argparse.ArgumentParser(
        PROGRAM,
        usage="%(prog)s [FILE ...]\n       %(prog)s COMMAND [--help] ...",
        description="See, hear, compare and export speech enhancement results.",
        epilog=f"commands:\n{commands}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="recordings or a project to open")
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    arguments, unknown = parser.parse_known_args(words)
    if unknown:
        parser.error(
            f"the window takes no {unknown[0]}; name a command first, as in {PROGRAM} enhance IN -o OUT"
        )
    if arguments.files and not (first := arguments.files[0]).suffix and not os.path.lexists(first):
        parser.error(f"{first} is neither a file nor a command; the commands are {', '.join(COMMANDS)}")
    if arguments.version:
        from importlib.metadata import version

        print(PROGRAM, version(PROGRAM))
        return DONE
    require_display(f"The window needs a display; without one, use {', '.join(COMMANDS)}.")
    from workbench.ui.app import run

    _sweep()
    return run(arguments.files)


def _sweep() -> None:
    from workbench.leftovers import sweep

    sweep()
