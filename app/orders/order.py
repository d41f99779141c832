"""What a trial order is."""

from ..episodes import Trial

Order = tuple[Trial, ...]
"""Training trials that ask nothing. Their words and objects are pair numbers: word n names object n."""
