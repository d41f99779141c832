"""Seconds by the clock for each command, on a usual job and on one ten times the size."""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

STUDY = "kachergis2017-exp3"
OWN_STUDY = """
title = "Own pictures"
consent = "You may take part."

[[block]]
kind = "word-learning"
words = "words"
objects = "pictures"
test.choices = 4
conditions.only = {{ pairs = {pairs}, frequency = 6 }}
"""
COMMANDS = [
    "check own.toml",
    "design own.toml --seed 7 --out orders",
    "predict orders/only.txt",
    f"simulate {STUDY} --participants {{people}} --seed 7",
    f"export {STUDY} --include simulated --out data",
    f"export {STUDY} --include simulated --out data.xlsx",
    "backup backup.sqlite",
    "fit data --model associative",
    "fit data",
    "report data --out report.html",
]


def seconds(command: str, folder: Path) -> float:
    started = time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", "daxlab", *command.split()],
        cwd=folder,
        env=os.environ | {"DAXLAB_HOME": str(folder / "home"), "DATABASE_URL": ""},
        check=True,
        capture_output=True,
    )
    return time.perf_counter() - started


def write_own_study(folder: Path, pairs: int) -> None:
    import numpy as np
    import soundfile
    from PIL import Image

    random = np.random.default_rng(0)
    (folder / "own.toml").write_text(OWN_STUDY.format(pairs=pairs))
    for name in ("words", "pictures"):
        (folder / name).mkdir()
    for number in range(pairs):
        soundfile.write(folder / f"words/{number}.flac", random.uniform(-0.3, 0.3, 30_000), 44_100)
        patches = Image.fromarray(random.integers(0, 256, (6, 6, 3), np.uint8))
        patches.resize((800, 800), Image.Resampling.BICUBIC).save(folder / f"pictures/{number}.jpg")


def main() -> None:
    times = []
    for people, pairs in ((20, 18), (200, 180)):
        with TemporaryDirectory() as name:
            write_own_study(folder := Path(name), pairs)
            times.append([seconds(command.format(people=people), folder) for command in COMMANDS])
    print("| Command | 20 people, or 18 pairs | 200 people, or 180 pairs |\n|---|--:|--:|")
    with TemporaryDirectory() as name:
        for command in ("--help", "new mine", f"check {STUDY}", "models"):
            print(f"| `{command}` | {seconds(command, Path(name)):.2f} | |")
    for command, usual, large in zip(COMMANDS, *times, strict=True):
        print(f"| `{command.replace(STUDY, 'STUDY').format(people='N')}` | {usual:.1f} | {large:.1f} |")


if __name__ == "__main__":
    main()
