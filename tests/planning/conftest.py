import pytest

from daxlab.planning import power


@pytest.fixture(autouse=True)
def _few_plans(monkeypatch):
    """Drawing plans takes most of the time, and so few make any bias from reusing them plain."""
    monkeypatch.setattr(power, "LARGEST_POPULATION", 48)
