# A one-folder bundle in dist/: uv run --group bundle pyinstaller packaging/speech-workbench.spec
# PESQ is left out, because its licence restricts passing it on. `-- --pesq` includes it, if it is installed.
import re
import sys
from pathlib import Path

from PyInstaller.utils.hooks import copy_metadata

NAME, root = "speech-workbench", Path(SPECPATH).parent
sources = sorted((root / "workbench").rglob("*.py"))
# Methods, trackers, commands and features are imported by name, and scipy's parts on first use.
modules = [".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__") for path in sources]
modules += {name for path in sources for name in re.findall(r"\bscipy\.[a-z]+", path.read_text("utf-8"))}
resources = [(str(path), "workbench/resources") for path in (root / "resources").iterdir() if path.is_file()]
unwanted = ["tkinter", "torch", "pytest", "mypy", "IPython", "readline"]  # readline is under the GPL

analysis = Analysis(
    [str(root / "workbench" / "__main__.py")],
    pathex=[str(root)],
    hiddenimports=modules,
    datas=resources + copy_metadata(NAME, recursive=True),  # the metadata holds the licences
    excludes=unwanted + ["pesq"] * ("--pesq" not in sys.argv),
    hooksconfig={"matplotlib": {"backends": ["Agg", "PDF", "SVG"]}},
    module_collection_mode={"workbench": "py"},  # numba caches a kernel only if it can find its source
)
# Playback uses the system's PortAudio. A copy would bring JACK's Berkeley DB, whose licence is a copyleft.
playback = ("libportaudio.so", "libasound.so", "libjack.so", "libdb-")
binaries = [each for each in analysis.binaries if not each[0].startswith(playback)]
program = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name=NAME)
COLLECT(program, binaries, analysis.datas, name=NAME)
