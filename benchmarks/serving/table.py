"""The lines of the Markdown table."""

from typing import NamedTuple

HEADING = "| Work | daxlab | Against | Ratio | Target | Met |\n|---|---|---|---|---|---|"


class Line(NamedTuple):
    """Without a peer in `against`, `value` is daxlab's own figure rather than a ratio."""

    work: str
    ours: str
    against: str
    value: float
    at_most: float | None = None
    at_least: float | None = None

    def __str__(self) -> str:
        target, met = "", ""
        if self.at_most is not None:
            target, met = f"at most {self.at_most:.3g}", "yes" if self.value <= self.at_most else "**no**"
        elif self.at_least is not None:
            target, met = f"at least {self.at_least:.3g}", "yes" if self.value >= self.at_least else "**no**"
        ratio = f"{self.value:.2f}" if self.against else ""
        return f"| {self.work} | {self.ours} | {self.against} | {ratio} | {target} | {met} |"
