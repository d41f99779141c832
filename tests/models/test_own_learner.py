import os
import shutil
import subprocess
import sys
from pathlib import Path

import numba
import pytest

import daxlab
from daxlab.episodes import Episode, Question, Trial
from daxlab.errors import InputError
from daxlab.models import Learner, Parameter, PlainRule, find_learner, predict_accuracy, simulate_responses
from daxlab.models.compiling import cached
from tests.models.samples import RAGGED, given_responses

EXAMPLE = Path(__file__).parents[2] / "examples" / "own_learner.py"
ORDER = (Trial((1, 2), (1, 2)), Trial((1, 3), (1, 3)))


def own(tmp_path, body, simulated=False):
    path = tmp_path / "mine.py"
    path.write_text(
        "from daxlab.models import Learner, Parameter, PlainRule\n"
        f"def learn(strength, words, objects, gain, random=None):\n    {body}\n"
        f"LEARNER = Learner('mine', (Parameter('gain', 0, 1, 1),), PlainRule(learn, {simulated}))\n"
    )
    return find_learner(str(path))


def test_the_example_predicts_and_answers():
    learner = find_learner(str(EXAMPLE))
    assert predict_accuracy(learner, {"bias": 1, "alpha": 1}, ORDER) == pytest.approx([1.1 / 2, 0.5, 0.5])
    assert simulate_responses(learner, {}, ORDER, [(2, [2, 3])], seed=0) == [2]


def test_a_simulated_rule_is_averaged_over_people(tmp_path):
    learner = own(tmp_path, "strength[words, objects[random.integers(2)]] = gain", simulated=True)
    assert predict_accuracy(learner, {}, ORDER)[1] == pytest.approx(0.5, abs=0.04)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("strength +", r"mine.py, line 3: SyntaxError"),
        ("strenght += 1", r"mine.py, line 3: UnboundLocalError"),
        ("strength -= gain", r"mine.py: with parameters \[1.0\], a strength is negative"),
    ],
)
def test_a_broken_learner_is_explained(tmp_path, body, message):
    with pytest.raises(InputError, match=message):
        predict_accuracy(own(tmp_path, body), {}, ORDER)


def test_parameters_that_could_not_be_searched_are_refused():
    with pytest.raises(InputError, match="Did you mean 'near-low'"):
        Parameter("gain", 0, 1, 1, scale="near_low")
    with pytest.raises(InputError, match="same name"):
        Learner("mine", (Parameter("gain", 0, 1, 1),) * 2, PlainRule(print))


def test_a_learner_runs_with_nowhere_to_keep_compiled_code(monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_LOCATOR_CLASSES", "UserProvidedCacheLocator")
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    with pytest.raises(RuntimeError, match="no locator"):
        numba.njit(cache=True)(lambda x: x + 1)
    assert cached(lambda x: x + 1)(1) == 2


def test_a_file_without_a_learner_is_explained(tmp_path):
    (tmp_path / "empty.py").touch()
    with pytest.raises(InputError, match="must define LEARNER"):
        find_learner(str(tmp_path / "empty.py"))


@pytest.mark.thorough
def test_compiled_code_is_reused_until_any_of_its_source_changes(tmp_path):
    package = tmp_path / "daxlab"
    shutil.copytree(Path(daxlab.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    source = (package / "models/learners/co_occurrence.py").read_text()
    (tmp_path / "mine.py").write_text(
        source.replace("from ..", "from daxlab.models.").replace("from ._", "from daxlab.models.learners._")
    )
    (tmp_path / "order.txt").write_text("1 2\n1 3\n")

    def predict():
        command = "-m daxlab predict order.txt --model mine.py --param alpha=0.5"
        environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        run = subprocess.run(
            [sys.executable, *command.split()], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert run.returncode == 0, run.stderr
        return "Compiling" in run.stderr, run.stdout.split()[-1]

    assert predict() == (True, "0.500")
    (package / "models/learners/another.py").write_text(source)
    assert predict() == (False, "0.500")
    shared = package / "models/learners/_decay.py"
    shared.write_text(
        shared.read_text().replace("return maximum(memory.growth[0], 1.0)", "return 0 * memory.growth[0]")
    )
    assert predict() == (True, "0.333")


def test_a_learner_copied_from_the_first_release_still_runs():
    copy, ours = (
        find_learner(str(Path(__file__).with_name("copied_learner.py"))),
        find_learner("propose-but-verify"),
    )
    assert predict_accuracy(copy, {}, RAGGED) == predict_accuracy(ours, {}, RAGGED)
    tests = tuple(Trial((1,), (1, 2, 3), "test", (Question(1, response=(3,)),)) for _ in range(2))
    first, again = given_responses(copy, Episode(ORDER + tests)).reshape(2, 3)
    assert again[2] > first[2] + 0.1
