"""Model participants who go through enrolment and recording with no server."""

from collections.abc import Iterable, Iterator

from ..recruiters import Arrival
from ..store.database import Database
from ..store.endings import finish
from ..store.enrolment import Applicant, Child, enrol
from ..store.recording import open_page, record
from ..store.rehearsal import rehearsed_events
from ..store.runs import plans_of
from ..store.studies import study_of
from .participants import DEVICE, ModelParticipant


def simulate_into_store(
    database: Database, version_id: int, participants: Iterable[ModelParticipant]
) -> Iterator[None]:
    """Yields after each participant has finished."""
    study = study_of(database, version_id)
    for number, participant in enumerate(participants):
        child = None
        if study.children:
            participant.is_child = True
            child = Child(
                age_years=study.children.ages[number % len(study.children.ages)], language_exposure=100
            )
        applicant = Applicant(Arrival("link", None, {}), "simulated", seed=participant.plan_seed, child=child)
        token = enrol(database, study.name, applicant, version_id).token
        run, _ = open_page(database, token, DEVICE)
        record(database, token, list(rehearsed_events(plans_of(database, token), participant, run.loads)))
        finish(database, token)
        yield
