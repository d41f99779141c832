"""What keeps requests cheap in a crowd must not change their outcome."""

import resource
import socket
from contextlib import ExitStack, closing

from sqlalchemy import select

from daxlab.simulation.over_http import Browser
from daxlab.store.studies import add_study
from daxlab.store.tables import StoredPlans
from daxlab.web.server import listen
from tests.support.studies import BETS, study_from, write_study
from tests.support.visitor import Visitor


def test_the_plan_is_stored_once_the_consent_is_answered(client, database):
    def stored():
        with database.reading() as session:
            return len(session.scalars(select(StoredPlans.run_id)).all())

    add_study(database, study_from(BETS))
    response = Visitor(client).answer_consent()
    assert (response.status_code, stored()) == (303, 0)
    response.close()
    assert stored() == 1


def test_the_limit_counts_events_over_page_loads_whatever_their_numbers(client, database):
    add_study(database, study_from(BETS))
    visitor = Visitor(client).enrol().load_page().load_page()
    limit, first = 1000 + 5 * len(visitor.events), visitor.events[0]
    events = [first | {"load": 1 + number % 3, "sequence": number // 3} for number in range(limit + 1)]
    for start in range(0, limit, 500):
        visitor.save(*events[start : min(start + 500, limit)])
    assert f"limit of {limit} events" in visitor.send(events[limit]).json["error"]

    other = Visitor(client, "/s/tiny?PROLIFIC_PID=other").enrol()
    for sequence in (2**31 - 1, 2**30, 0):
        other.save(other.events[0] | {"sequence": sequence})


def test_whoever_connects_while_the_server_starts_gets_replies_without_delay():
    with (
        listen("127.0.0.1", 0) as listener,
        socket.create_connection(listener.getsockname()),
        listener.accept()[0] as early,
    ):
        assert early.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_a_shells_limit_on_open_files_does_not_limit_participants(serve, tmp_path):
    def as_in_a_shell():
        resource.setrlimit(resource.RLIMIT_NOFILE, (64, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))

    server = serve(write_study(tmp_path, BETS), "--workers", 1, preexec_fn=as_in_a_shell)
    with ExitStack() as stack:
        for _ in range(100):
            stack.enter_context(closing(Browser(server.url))).get("/healthz")
    assert server.errors == ""
