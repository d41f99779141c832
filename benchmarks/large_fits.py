"""The CPU time and peak memory of `fit` and `report` on large data, beside another version's.

    python -m benchmarks.large_fits [--beside PATH-TO-ITS-daxlab] [--seed N] [--keep FOLDER] [JOB...]

The figures are in docs/performance.md. Making the data takes about two minutes. With --keep, they are saved
there, and any that are there already are used.
"""

import argparse
import os
import resource
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from daxlab.episodes import Trial
from daxlab.models import PAPER_LEARNERS, find_learner, simulate_responses
from tests.analysis.exports import write_table

Command = list[str | Path]

OURS: Command = [sys.executable, "-m", "daxlab"]
STUDY = "kachergis2017-exp3"
TRIALS, OPTIONS, PAIRS_ON_A_TRIAL, REPETITIONS = 30_000, 18, 3, 6
"""Of the data sets that differ only in their vocabulary."""


class Job(NamedTuple):
    title: str
    arguments: Command
    most_seconds: int = 600


def measured(command: Command, most_seconds: int) -> str:
    """A run that had to compile is made again."""
    while True:
        with tempfile.TemporaryFile("w+") as output:
            process = subprocess.Popen(command, stdout=output, stderr=output)
            resource.prlimit(process.pid, resource.RLIMIT_CPU, (most_seconds, most_seconds))
            _, status, used = os.wait4(process.pid, 0)
            output.seek(0)
            said = output.read()
        print(said, file=sys.stderr, flush=True)
        seconds, megabytes = used.ru_utime + used.ru_stime, used.ru_maxrss / 1024
        if status and seconds < most_seconds - 1:
            raise SystemExit(f"{command} failed.")
        if status or "Compiling learners" not in said:
            return f"{'unfinished after ' if status else ''}{seconds:.1f} s, {megabytes:,.0f} MB"


def own_orders(folder: Path, people: int, seed: int) -> Path:
    """An export of simulated participants, each with four trial orders of their own."""
    if not (export := folder / f"{people}-people").exists():
        simulate(OURS, export, people, seed + people)
    return export


def simulate(daxlab: Command, export: Path, people: int, seed: int) -> None:
    with tempfile.TemporaryDirectory() as home:
        for arguments in (
            ["simulate", STUDY, "--participants", str(people), "--seed", str(seed)],
            ["export", STUDY, "--include", "simulated", "--out", export],
        ):
            environment = {**os.environ, "DAXLAB_HOME": home}
            subprocess.run([*daxlab, *arguments], env=environment, check=True, stdout=sys.stderr)


def as_written_by(daxlab: Command, export: Path, scratch: Path) -> Path:
    """The same tables, with that version's own record of the study. An older one cannot read a newer's."""
    copy = Path(tempfile.mkdtemp(dir=scratch)) / "export"
    simulate(daxlab, copy, people=1, seed=0)
    for table in copy.glob("*.csv"):
        shutil.copy(export / table.name, table)
    return copy


def vocabulary(folder: Path, pairs: int, seed: int) -> Path:
    """As many people as make `TRIALS` trials. Each has an order of their own, and is tested on every word."""
    if (export := folder / f"{pairs}-pairs").exists():
        return export
    random, words, training, responses = Random(seed), range(1, pairs + 1), [], []
    for person in range(round(TRIALS / (pairs + pairs * REPETITIONS / PAIRS_ON_A_TRIAL))):
        passes = [random.sample(words, pairs) for _ in range(REPETITIONS)]
        starts = range(0, pairs, PAIRS_ON_A_TRIAL)
        shown = [tuple(each[at : at + PAIRS_ON_A_TRIAL]) for each in passes for at in starts]
        questions = [
            (word, [word, *[foil for foil in random.sample(words, OPTIONS) if foil != word][: OPTIONS - 1]])
            for word in words
        ]
        order = tuple(Trial(each, each) for each in shown)
        params = {"lambda": 2, "alpha": 1, "lapse": 0.1}
        answers = simulate_responses(find_learner("associative"), params, order, questions, seed + person)
        training += [[f"p{person}", "main", _listed(each), _listed(each)] for each in shown]
        for (word, offered), answer in zip(questions, answers, strict=True):
            responses.append([f"p{person}", "main", word, answer, _listed(offered)])
    export.mkdir(parents=True)
    write_table(export / "training.csv", "participant,condition,words,objects", training)
    write_table(export / "responses.csv", "participant,condition,word,response,choices", responses)
    return export


def _listed(numbers: tuple[int, ...] | list[int]) -> str:
    return " ".join(map(str, numbers))


def jobs(name: str, folder: Path, seed: int) -> Iterator[Job]:
    if name == "hierarchical":
        models = [f"--model={each}" for each in PAPER_LEARNERS]
        arguments = ["fit", own_orders(folder, 150, seed), *models, "--hierarchical", "--likelihood=accuracy"]
        yield Job("The paper's learners, hierarchical, 150 people", arguments)
    elif name == "vocabulary":
        for pairs in (18, 1000):
            yield Job(f"`fit`, {pairs:,} pairs", ["fit", vocabulary(folder, pairs, seed)], most_seconds=60)
    elif name == "fit":
        yield Job("`fit`, 2,000 people", ["fit", own_orders(folder, 2000, seed)])
    else:
        arguments = ["report", own_orders(folder, 2000, seed), "--out", folder / "report.html"]
        yield Job("`report`, 2,000 people", arguments)


def main() -> None:
    names = ("hierarchical", "vocabulary", "report", "fit")
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("jobs", nargs="*", default=names, metavar="JOB", help=", ".join(names))
    parser.add_argument("--beside", type=Path, metavar="DAXLAB", help="another version's command")
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--keep", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    if unknown := set(options.jobs) - set(names):
        parser.error(f"there is no job {unknown.pop()}")
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.jobs:
            for job in jobs(name, options.keep or Path(scratch), options.seed):
                print(
                    "|",
                    job.title,
                    "|",
                    measured([*OURS, *job.arguments], job.most_seconds),
                    end=" | ",
                    flush=True,
                )
                if options.beside:
                    subcommand, data, *rest = job.arguments
                    if subcommand == "report":
                        data = as_written_by([options.beside], Path(data), Path(scratch))
                    print(measured([options.beside, subcommand, data, *rest], job.most_seconds), end=" |")
                print(flush=True)


if __name__ == "__main__":
    main()
