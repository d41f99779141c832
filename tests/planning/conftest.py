import pytest

from daxlab.planning import expectations, power


@pytest.fixture(autouse=True)
def _few_plans(monkeypatch):
    """Drawing plans takes most of the time, and so few make any bias from reusing them plain."""
    monkeypatch.setattr(
        power,
        "expected_trials",
        lambda study, models, steps, most, *rest: expectations.expected_trials(
            study, models, steps, 72, *rest
        ),
    )
