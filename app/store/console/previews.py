"""A test run that begins at any block or stage, with what comes before it already answered."""

import json
from random import Random

from sqlalchemy import select

from ...errors import InputError
from ...recruiters import Arrival
from ...studies import assign
from ...studies.assignment import AGE
from ..database import Database
from ..enrolment import Applicant, Child, enrol
from ..rehearsal import answer_before
from ..runs import find_run, plans_of
from ..studies import find_study, study_of
from ..tables import Version


def start_preview(database: Database, name: str, version_number: int, block: int, stage: int | None) -> str:
    """Returns its address's token. Without a `stage` that the run has, it begins at the block's start."""
    with database.reading() as session:
        version = select(Version.id).filter_by(study_id=find_study(session, name).id, number=version_number)
        version_id = session.scalars(version).one()
    study = study_of(database, version_id)
    if block >= len(study.block):
        raise InputError(f"The study has no block {block + 1}.")
    child = Child(age_years=study.children.ages[0], language_exposure=100) if study.children else None
    run = enrol(database, name, Applicant(Arrival("link", None, {}), "test", child=child), version_id)
    cell = json.loads(run.cell)
    if not study.block[block].only_for.items() <= cell.items():
        given = {**study.block[block].only_for, **({AGE: cell[AGE]} if child else {})}
        cell = assign(study, given, [], Random(run.seed))
        with database.writing() as session:
            find_run(session, run.token).cell = json.dumps(cell)
    first = study.block_of_each_plan(study.levels_in(cell)).index(block)
    stages = plans_of(database, run.token)[first].step_stages()
    names = study.block[block].stage_names()
    wanted = names[stage] if stage is not None and stage < len(names) else ""
    return answer_before(database, run.token, first, stages.index(wanted) if wanted in stages else 0)
