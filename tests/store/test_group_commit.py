"""Saves that wait together share a commit, and each still gets its own outcome."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import event, insert, select
from sqlalchemy.exc import IntegrityError

from daxlab.store.database import open_database
from daxlab.store.tables import Secret


@pytest.fixture
def database():
    return open_database()


def adding(number):
    def work(connection):
        connection.execute(insert(Secret), {"id": number, "key": ""})
        return number

    return work


def stored(database):
    with database.reading() as session:
        return set(session.scalars(select(Secret.id).where(Secret.id > 1)))


def together(database, works):
    """Each work's future, whose result comes with what another connection could see at that moment."""
    with ThreadPoolExecutor(len(works)) as pool, database.writing():
        futures = [
            pool.submit(lambda work: (database.commit_with_others(work), stored(database)), work)
            for work in works
        ]
        deadline = time.monotonic() + 30
        while len(database._group._gathering.works) < len(works) and time.monotonic() < deadline:
            time.sleep(0.001)
        assert not any(future.done() for future in futures)
    return futures


def test_waiting_writes_share_one_commit_and_return_only_after_it(database):
    commits = []
    event.listen(database.engine, "commit", commits.append)
    futures = together(database, [adding(number) for number in range(2, 8)])
    assert [future.result() for future in futures] == [(number, set(range(2, 8))) for number in range(2, 8)]
    assert len(commits) == 2, "the transaction that held them up, and theirs"


def test_a_write_that_fails_halfway_keeps_nothing_and_harms_nobody(database):
    def halfway(connection):
        adding(9)(connection)
        adding(1)(connection)

    first, failed, last = together(database, [adding(2), halfway, adding(3)])
    assert (first.result()[0], last.result()[0]) == (2, 3)
    assert isinstance(failed.exception(), IntegrityError)
    assert stored(database) == {2, 3}


def test_a_commit_that_fails_acknowledges_nobody(database):
    commits = []

    def fail_after_the_first(connection):
        commits.append(connection)
        if len(commits) > 1:
            raise OSError("the disk is full")

    event.listen(database.engine, "commit", fail_after_the_first)
    futures = together(database, [adding(number) for number in range(2, 6)])
    assert [type(future.exception()) for future in futures] == [OSError] * 4
    assert stored(database) == set()
    event.remove(database.engine, "commit", fail_after_the_first)
    assert database.commit_with_others(adding(2)) == 2


def test_many_threads_each_get_their_own_result(either_database):
    database = open_database()
    with ThreadPoolExecutor(12) as pool:
        results = list(pool.map(database.commit_with_others, map(adding, range(2, 200))))
    assert results == sorted(stored(database)) == list(range(2, 200))
    database.close()
