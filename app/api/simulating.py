"""Adding model participants to a study."""

import secrets
from collections.abc import Iterator, Mapping
from contextlib import closing
from os import fspath
from typing import NamedTuple

from ..errors import InputError
from ..models import Learner
from ..progress import Progress
from ..simulation import REALISTIC, ModelParticipant, simulate_into_store, simulate_over_http
from ..store.database import Database, open_database
from ..store.links import sign_link
from ..store.studies import add_version_to_simulate, current_version, find_study, study_names
from ..studies import find_study_file, load_study, study_name
from . import Place
from .predicting import chosen_learner


class Simulated(NamedTuple):
    study: str
    learner: str
    participants: int
    seed: int


def simulate(
    study: Place,
    participants: int = 20,
    *,
    seed: int | None = None,
    model: str | Learner | None = None,
    params: Mapping[str, float] | None = None,
    differences: bool = False,
    url: str | None = None,
    token: str | None = None,
    at_once: int = 1,
    progress: Progress | None = None,
) -> Simulated:
    """Add model participants to a study. Their runs are marked as simulated.

    Args:
        study: A study's name or file.
        participants: How many.
        seed: The same seed gives the same participants. By default a random one, which the result holds.
        model: A learner, its name or its file. By default the default predictor.
        params: Its parameters, with defaults for those not given.
        differences: Whether people differ in ability as much as real ones do. In word learning, the default
            predictor's people differ with or without this.
        url: A running server to take part at, in place of the database that the environment names.
        token: A simulation token for `url`, if that server has another database.
        at_once: How many take part at a time, with `url`.
        progress: Called with a label, the number done and the total.

    >>> daxlab.simulate("study.toml", 40, seed=1, model="associative", params={"chi": 0.3})  # doctest: +SKIP
    """
    if min(participants, at_once) < 1:
        raise InputError("participants and at_once must be at least 1.")
    name, learner = study_name(fspath(study)), chosen_learner(model)
    learner.values(params or {})  # Refuses a bad parameter before anyone is enrolled.
    seed = secrets.randbelow(10**9) if seed is None else seed
    people = ModelParticipant.many(
        participants, seed, learner, params or {}, REALISTIC if differences else None
    )
    if url:
        finishing = simulate_over_http(url, name, token or _signed_here(name), people, at_once)
    else:
        finishing = _into_store(fspath(study), people)
    for done, _ in enumerate(finishing, 1):
        if progress:
            progress("Simulating", done, participants)
    return Simulated(name, learner.name, participants, seed)


def _signed_here(name: str) -> str:
    with closing(open_database(create=False)) as database:
        return sign_link(database, name, "simulated")


def _into_store(study: str, people: Iterator[ModelParticipant]) -> Iterator[None]:
    with closing(open_database()) as database:
        yield from simulate_into_store(database, _version_id(database, study), people)


def _version_id(database: Database, study: str) -> int:
    """A bare name means the version being served, if there is one."""
    if study in study_names(database):
        with database.reading() as session:
            if (stored := find_study(session, study)).offered or not find_study_file(study):
                return current_version(session, stored).id
    return add_version_to_simulate(database, load_study(study)).id
