"""Seconds by the clock for each command and Python function, on a usual job and on one ten times the size."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import chdir, closing
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import urlopen

import numpy as np
import soundfile
from PIL import Image

import daxlab
from daxlab.recruiters import Arrival
from daxlab.store.database import open_database
from daxlab.store.enrolment import Applicant, enrol

SIZES = ((20, 18), (200, 180))
STUDY = "kachergis2017-exp3"
OWN_STUDY = """
title = "Own pictures"
consent = "You may take part."
analysis.compare.frequency = 8
analysis.against.frequency = 4

[[block]]
kind = "word-learning"
words = "words"
objects = "pictures"
test.choices = 4
conditions.only.subsets = [{{ pairs = {half}, frequency = 4 }}, {{ pairs = {half}, frequency = 8 }}]
"""
TABLE_STUDY = """
title = "Own trials"
consent = "You may take part."
analysis.compare.trial_type = "same"
analysis.against.trial_type = "switch"

[[block]]
kind = "word-learning"
words = "words"
stage = [{ trials = "trials.csv", respond = "choose" }]
"""
FORMULA = "correct~trial_type+(trial_type|participant)"
# In the order in which they need each other, each with the same work in Python, given the number of people.
COMMANDS: dict[str, Callable[[int], object] | None] = {
    "--help": None,
    "new mine": None,
    "models": None,
    "stimuli objects --count PAIRS --out drawn": None,
    "stimuli show own --out sheet.html": None,
    "check own": lambda _: daxlab.load_study("own"),
    "design own --seed 7 --out orders": lambda _: daxlab.design("own", seed=7, out="orders"),
    "predict orders/only.txt": lambda _: daxlab.predict("orders/only.txt"),
    "forecast own": None,
    "power own": lambda _: daxlab.power("own"),
    "recover own --data-sets 3 --participants 20 --model associative --model incremental": (
        lambda _: daxlab.recover("own", "associative", "incremental", data_sets=3, participants=20)
    ),
    "optimize own": lambda _: daxlab.optimize("own"),
    "accounts add ada": None,
    "upload own.zip --account ada": None,
    "serve own --port 0": None,
    "study own --status open": None,
    "demographics own prolific.csv": None,
    "simulate STUDY --participants PEOPLE --seed 7": lambda people: simulate_elsewhere(STUDY, people),
    "export STUDY --include simulated --out data": lambda _: export("again"),
    "export STUDY --include simulated --out data.zip": lambda _: export("again.zip"),
    "export STUDY --include simulated --out data.xlsx": lambda _: export("again.xlsx"),
    "fit data --model associative": lambda _: daxlab.fit("data", "associative"),
    "fit data": lambda _: daxlab.fit("data"),
    "report data --out report.html": lambda _: daxlab.report("data", "again.html"),
    "check table": lambda _: daxlab.load_study("table"),
    "forecast table": None,
    "simulate table --participants 20": lambda _: simulate_elsewhere("table", 20),
    "export table --include simulated --out trials": lambda _: export("trials-again", "table"),
    "score trials": lambda _: daxlab.score("trials"),
    "fit trials --model default": lambda _: daxlab.fit("trials", "default"),
    f"report trials --fits none --formula {FORMULA} --out trials.html": (
        lambda _: daxlab.report("trials", "again.html", fits="none", formula=FORMULA)
    ),
    "backup backup.sqlite": None,
    "restore backup.sqlite": None,
}


def export(out: str, study: str = STUDY) -> None:
    daxlab.export_study(study, out, include=["simulated"])


def simulate_elsewhere(study: str, people: int) -> None:
    os.environ["DAXLAB_HOME"] = "elsewhere"
    daxlab.simulate(study, people, seed=7)
    os.environ["DAXLAB_HOME"] = "home"


def run(command: str) -> None:
    arguments = [sys.executable, "-m", "daxlab", *command.split()]
    if command.startswith("serve"):
        with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as server:
            started = next(line for line in server.stdout if line.startswith("Serving at"))
            urlopen(started.split()[2].rstrip(".") + "/healthz").close()
            server.terminate()
        return
    home = {"DAXLAB_HOME": "restored"} if command.startswith("restore") else {}
    subprocess.run(arguments, env=os.environ | home, check=True, capture_output=True)


def seconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def write_own_study(folder: Path, pairs: int) -> None:
    random = np.random.default_rng(0)
    for name in ("words", "pictures"):
        (folder / name).mkdir(parents=True)
    (folder / "study.toml").write_text(OWN_STUDY.format(half=pairs // 2))
    for number in range(pairs):
        soundfile.write(folder / f"words/{number}.flac", random.uniform(-0.3, 0.3, 30_000), 44_100)
        patches = Image.fromarray(random.integers(0, 256, (6, 6, 3), np.uint8))
        patches.resize((800, 800), Image.Resampling.BICUBIC).save(folder / f"pictures/{number}.jpg")
    shutil.make_archive(str(folder), "zip", folder)


def write_table_study(folder: Path, words: Path, pairs: int) -> None:
    """Each word is guessed at, and then comes back with the chosen object or with another."""
    shutil.copytree(words, folder / "words")
    (folder / "study.toml").write_text(TABLE_STUDY)
    rows = ["words,objects,answer,phase,trial_type"]
    for number in range(pairs):
        word, trial_type = f"w{number}", ("same", "switch")[number % 2]
        kept = f"chosen({word})" if trial_type == "same" else f"unchosen({word})"
        first = " ".join(f"a{(4 * number + place) % 50}" for place in range(4))
        second = " ".join(f"b{(3 * number + place) % 50}" for place in range(3))
        rows += [
            f"{word},{first},none,training,{trial_type}",
            f"{word},{kept} {second},{kept},test,{trial_type}",
        ]
    (folder / "trials.csv").write_text("\n".join(rows))


def recruit(people: int) -> None:
    with closing(open_database()) as database:
        for number in range(people):
            ids = {"PROLIFIC_PID": f"person{number}", "SESSION_ID": f"session{number}"}
            enrol(database, "own", Applicant(Arrival("prolific", ids["PROLIFIC_PID"], ids)))
    rows = "".join(f"session{number},{18 + number % 50}\n" for number in range(people))
    Path("prolific.csv").write_text(f"Submission id,Age\n{rows}")


def time_all(people: int, pairs: int) -> dict[str, tuple[float, float | None]]:
    write_own_study(Path("own"), pairs)
    write_table_study(Path("table"), Path("own/words"), pairs)
    times = {}
    for command, function in COMMANDS.items():
        typed = command.replace("STUDY", STUDY).replace("PEOPLE", str(people)).replace("PAIRS", str(pairs))
        times[command] = seconds(run, typed), function and seconds(function, people)
        if command.startswith("study"):
            recruit(people)
    return times


def main() -> None:
    os.environ.update(DAXLAB_HOME="home", DATABASE_URL="")
    columns = []
    # The first round is not shown. It compiles the learners, and loads this process as a notebook's would be.
    for people, pairs in (SIZES[0], *SIZES):
        with TemporaryDirectory() as folder, chdir(folder):
            columns.append(time_all(people, pairs))
    print("| Command | Usual | Ten times | In Python, usual | Ten times |\n|---|--:|--:|--:|--:|")
    for command in COMMANDS:
        (usual, function), (large, large_function) = (column[command] for column in columns[1:])
        cells = ("" if each is None else f"{each:.2f}" for each in (usual, large, function, large_function))
        print(f"| `{command}` | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
