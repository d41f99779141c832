"""Checks across a study's tables, made once when its file loads so that no enrolment can fail."""

from collections import defaultdict
from math import prod
from random import Random

from ..settings import SettingError, under
from ..tasks import TABLES
from ..tasks.base import Levels
from ..wording import count, suggestion
from .assignment import assign
from .contrast import completed_analysis
from .plans import draw_plans
from .run_tables import IDENTITIES, PARTICIPANTS, column_names
from .sessions import check_sessions
from .strings import check_strings
from .study import Study

MOST_ARMS = 500
MOST_STEPS = 50_000
CONSENT_SECONDS = 30
_PLANS_TIMED = 6


def prepare(study: Study) -> Study:
    with under("strings"):
        check_strings(study.strings)
    _check_factors(study)
    _check_exclusions(study)
    blocks = []
    for index, block in enumerate(study.block):
        with under("block", index):
            blocks.append(block.with_factors(study.between).prepared())
    study = study.model_copy(update={"block": blocks})
    for levels in study.arms():
        _check_arm(study, levels)
    check_sessions(study)
    with under("analysis"):
        analysis = study.analysis and completed_analysis(study, study.analysis)
    minutes = round(sum(minutes_by_part(study).values()), 1)
    return study.model_copy(update={"analysis": analysis, "minutes": minutes})


def _check_factors(study: Study) -> None:
    if prod(map(len, study.between.values())) > MOST_ARMS:
        raise SettingError(f"The factors cross to more than the limit of {MOST_ARMS} arms.", "between")
    for name, levels in study.between.items():
        _check_column_name(name, "between", name)
        if len(set(levels)) < len(levels):
            raise SettingError("A level is listed twice.", "between", name)
    for index, block in enumerate(study.block):
        for name in block.only_for.keys() - study.between.keys():
            problem = f"This is not a factor under [between]. {suggestion(name, study.between)}"
            raise SettingError(problem, "block", index, "only_for", name)
        for keys, table in [(("only_for",), block.only_for), *block.level_tables()]:
            for name, level in table.items():
                _check_column_name(name, "block", index, *keys, name)
                if level not in study.between.get(name, [level]):
                    problem = f"'{level}' is not a level of {name}. {suggestion(level, study.between[name])}"
                    raise SettingError(problem, "block", index, *keys, name)


def _check_column_name(name: str, *keys: str | int) -> None:
    # A table with tags has many columns, and renames a factor that clashes with one.
    plain_tables = (table for table in TABLES.values() if not table.has_tags)
    if name.lower() in column_names(PARTICIPANTS, IDENTITIES, *plain_tables):
        raise SettingError("The export already has a column of this name. Rename the factor.", *keys)


def _check_exclusions(study: Study) -> None:
    if study.exclude.least_language_exposure is not None and not study.children:
        raise SettingError("This needs a [children] table.", "exclude", "least_language_exposure")
    questions = study.questions
    for name, answers in study.exclude.answers.items():
        with under("exclude", "answers", name):
            if name not in questions:
                raise SettingError(f"No questionnaire asks this. {suggestion(name, questions)}")
            for answer in answers:
                if not questions[name].admits(answer):
                    raise SettingError(f"'{answer}' is not a possible answer to this question.")


def _check_arm(study: Study, levels: Levels) -> None:
    needs, asked = [], set()
    blocks = list(study.blocks_for(levels))
    if not blocks:
        raise SettingError(f"Participants with {dict(levels)} would get no block. Add one.", "between")
    for index, block in blocks:
        with under("block", index):
            needs += [(index, need, {each.file for each in need.stimuli}) for need in block.needs(levels)]
            for name in block.questions_asked():
                if name in asked:
                    raise SettingError("An earlier question has this name. Rename one.", "questions", name)
                asked.add(name)
    for index, need, files in needs:
        # Blocks whose folders overlap draw on each other's stimuli.
        most = sum(other.most for _, other, other_files in needs if not files.isdisjoint(other_files))
        if most > len(files):
            problem = f"A participant needs {most} different {need.key}, but the folder has {len(files)}."
            fix = "Add files (`daxlab stimuli` makes more), or use fewer pairs or conditions."
            raise SettingError(f"{problem} {fix}", "block", index, need.key)


def minutes_by_part(study: Study) -> dict[str, float]:
    """The consent and each kind of block, over a few participants who are drawn as enrolment would."""
    filled: list[tuple[dict[str, str], int]] = []
    minutes = defaultdict(float, consent=CONSENT_SECONDS / 60)
    for seed in range(_PLANS_TIMED):
        cell = assign(study, {}, filled, Random(seed))
        filled.append((cell, 1))
        plans = draw_plans(study, cell, seed)
        if (steps := sum(plan.step_count for plan in plans)) > MOST_STEPS:
            raise SettingError(f"A participant would do {count(steps, 'step')}; the limit is {MOST_STEPS:,}.")
        for plan in plans:
            minutes[plan.kind] += plan.usual_seconds / 60 / _PLANS_TIMED
    return minutes
