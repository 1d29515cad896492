"""Adds the workbench to this user's menu and "Open with" lists: python3 packaging/add_to_desktop.py [PROGRAM]

PROGRAM is the speech-workbench command to start; by default, the one that packaging/run installed."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent


def quoted(program):
    """For the Exec key, which is unescaped twice."""
    escaped = re.sub(r'["`$\\]', r"\\\g<0>", str(program))
    return '"' + escaped.replace("\\", "\\\\").replace("%", "%%") + '"'


def main(program=HERE.parent / ".venv" / "bin" / "speech-workbench"):
    if not (found := shutil.which(program)):
        sys.exit(f"There is no program {program}; run packaging/run first, or name the one to start.")
    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share")
    entry = (HERE / "speech-workbench.desktop").read_text("utf-8")
    entry = entry.replace("Exec=speech-workbench", f"Exec={quoted(Path(found).absolute())}")
    for name, content in {
        "applications/speech-workbench.desktop": entry.encode(),
        "icons/hicolor/scalable/apps/speech-workbench.svg": (HERE.parent / "resources/icon.svg").read_bytes(),
        "mime/packages/speech-workbench.xml": (HERE / "speech-workbench-mime.xml").read_bytes(),
    }.items():
        (data / name).parent.mkdir(parents=True, exist_ok=True)
        (data / name).write_bytes(content)
        print("Wrote", data / name)
    for tool, folder in (("update-mime-database", "mime"), ("update-desktop-database", "applications")):
        if shutil.which(tool):
            subprocess.run([tool, data / folder], check=True)


if __name__ == "__main__":
    main(*sys.argv[1:2])
