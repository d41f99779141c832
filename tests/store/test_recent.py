"""What is kept in memory for the runs under way."""

from daxlab.store import recent


def test_runs_in_use_are_kept_and_the_idle_or_too_many_are_let_go(monkeypatch):
    found, clock = [], [0]
    monkeypatch.setattr(recent, "monotonic", lambda: clock[0])
    monkeypatch.setattr(recent, "MOST_RUNS", 3)
    cached = recent.ForRecentRuns(lambda database, token: found.append(token) or token.upper())

    def looked_up(tokens):
        found.clear()
        assert "".join(cached(None, token) for token in tokens) == tokens.upper()
        return "".join(found)

    assert looked_up("abcabc") == "abc"
    assert looked_up("adacb") == "db", "d took the place of b, which was used longest ago"
    clock[0] = recent.KEPT_SECONDS + 1
    assert looked_up("aaacb") == "cb"
