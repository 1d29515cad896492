"""What a batch is asked to do, and the command line that asks the same."""

import re
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from workbench.methods.recipe import Recipe

FORMATS = ("wav", "flac", "ogg", "mp3")
SUBTYPES = {"16": "PCM_16", "24": "PCM_24", "32": "PCM_32", "float": "FLOAT"}
EXPORTS = {  # the kind of trace file, what is added to the output's name, and the inner value it goes with
    "pitch": ("pitch", ".pitch.csv", "mean"),
    "pitchtier": ("pitch", ".PitchTier", "mean"),
    "harmonics": ("harmonics", ".harmonics.csv", "mean"),
    "ar": ("ar", ".ar.csv", "speech_ar"),
}


@dataclass(frozen=True)
class Order:
    inputs: tuple[Path, ...]  # files and folders
    output: Path
    recipe: "Recipe"
    into_folder: bool = False  # whether `output` is a folder even for a single file
    format: str | None = None  # None keeps FLAC and makes the rest WAV
    bits: str | None = None  # None keeps the input's
    mono: bool = False
    reference: Path | None = None  # a clean file, or a folder of them
    exports: tuple[str, ...] = ()
    export_channel: int = 1
    overwrite: bool = False

    def exports_beside(self, target: Path) -> dict[str, Path]:
        return {name: target.with_name(target.name + EXPORTS[name][1]) for name in self.exports}


def command_line(order: Order) -> str:
    """Quoted for this system's shell. Paths are absolute: it runs anywhere, and none looks like an option."""
    words = ["speech-workbench", "enhance", *(str(each.absolute()) for each in order.inputs)]
    words += ["-o", str(order.output.absolute()) + "/" * order.into_folder, "--method", order.recipe.spec]
    options = {
        "--preset": order.recipe.paper and "paper",
        "--reference": order.reference and order.reference.absolute(),
        "--format": order.format,
        "--bits": order.bits,
        "--export-channel": order.export_channel > 1 and order.export_channel,
    }
    words += [word for name, value in options.items() if value for word in (name, str(value))]
    words += [word for name in order.exports for word in ("--export", name)]
    words += ["--mono"] * order.mono + ["--overwrite"] * order.overwrite
    return " ".join(map(_powershell_quote if sys.platform == "win32" else shlex.quote, words))


def _powershell_quote(word: str) -> str:
    """PowerShell takes curly quotes for straight ones, and a bare comma for a list."""
    if re.fullmatch(r"[\w-]+", word):
        return word
    return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"
