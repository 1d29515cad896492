"""Times the command line and Python as whole processes: python -m tests.benchmarks.commands CORPUS

Each cell is the wall time and the peak memory on 48 kHz stereo; for 3 s, the median of five warm runs."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tests.benchmarks.peers import markdown
from tests.benchmarks.recordings import clean_partner, write_pair

LENGTHS = {"3 s": 3, "6 minutes": 360, "1 hour": 3600}
PROGRAM = Path(sys.executable).with_name("speech-workbench")
SCRIPT = "import sys, soundfile, workbench; workbench.enhance(*soundfile.read(sys.argv[1], dtype='float32'))"


def converted(noisy):
    """By FFmpeg: the sound as an M4A file, and as a folder of 3 s files."""
    memo, folder = noisy.parents[1] / "memo.m4a", noisy.parents[1] / "cut"
    folder.mkdir()
    cuts = ["-f", "segment", "-segment_time", "3", folder / "%04d.wav"]
    subprocess.run(["ffmpeg", "-v", "error", "-i", noisy, "-aac_coder", "fast", memo, *cuts], check=True)
    return memo, folder


def commands(noisy):
    memo, folder = converted(noisy)
    clean, out = clean_partner(noisy), ["-o", noisy.parents[1] / "out.wav", "--overwrite"]
    return {
        "`--help`": [PROGRAM, "--help"],
        **{
            f"`enhance -m {name}`": [PROGRAM, "enhance", noisy, "-m", name, *out]
            for name in ("auto", "m-spu", "m-sd", "em")
        },
        "`enhance -m auto`, from M4A": [PROGRAM, "enhance", memo, *out],
        "`enhance -m auto`, a folder of 3 s files": [
            PROGRAM,
            "enhance",
            folder,
            "-o",
            noisy.parents[1] / "out",
        ],
        "`mix`": [PROGRAM, "mix", clean, *out],
        "`evaluate -m m-spu`, all but PESQ's measures": [
            *(PROGRAM, "evaluate", "--clean", clean.parent, "--noisy", noisy.parent, "-m", "m-spu"),
            *("--measures", "stoi,si_sdr,snr,seg_snr,fw_seg_snr,llr,is,wss,sdn,sdu"),
        ],
        "Python: read the file whole, and `enhance`": [sys.executable, "-c", SCRIPT, noisy],
    }


def measure(command):
    began = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return time.perf_counter() - began, usage.ru_maxrss / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    corpus, rows = parser.parse_args().corpus, {}
    for seconds in LENGTHS.values():
        with tempfile.TemporaryDirectory() as folder:
            with ProcessPoolExecutor(1) as pool:  # or every child would inherit this one's peak memory
                noisy = pool.submit(write_pair, corpus, Path(folder), seconds, 48000, 2).result()
            for name, command in commands(noisy).items():
                runs = []
                for _ in range(6 if seconds == 3 else 1):
                    shutil.rmtree(Path(folder, "out"), ignore_errors=True)  # or the batch is already done
                    runs.append(measure(command))
                runs = runs[-5:]
                rows.setdefault(name, []).append("{:.2f} s, {:.0f} MB".format(*sorted(runs)[len(runs) // 2]))
    print(markdown(["", *LENGTHS], [[name, *cells] for name, cells in rows.items()]))


if __name__ == "__main__":
    main()
