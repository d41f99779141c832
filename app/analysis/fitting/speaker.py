"""What the informative speaker, or a literal learner, predicts for bets and for children's choices."""

import numpy as np
import polars as pl

from ...models import informative_speaker
from ...models.learner import Floats
from ...scenes import choice_extensions
from .loss import Flags
from .mean_losses import MeanModel

LITERAL = "literal"
SPEAKER_MODELS = (informative_speaker.NAME, LITERAL)

_EXTENSIONS = ("target_extension", "other_extension")


class SpeakerModel(MeanModel):
    """The share of `total` that goes to the target feature, given how many objects have each feature."""

    def __init__(self, name: str, rows: pl.DataFrame, total: int) -> None:
        self.name, self.rows, self.total, self.cost = name, rows, total, rows.height
        self.parameters = () if name == LITERAL else informative_speaker.PARAMETERS
        extensions = rows.select(_EXTENSIONS).to_numpy().astype(float)
        self._scenes, self.column_of_row = np.unique(extensions, axis=0, return_inverse=True)

    def predict(self, values: Floats, simulations: int, seed: int) -> Floats:
        if self.name == LITERAL:
            return np.full((len(values), len(self._scenes)), self.total / 2)
        exponent, lapse = values[:, :2].T[:, :, None, None]
        return self.total * informative_speaker.meaning_table(self._scenes, exponent, lapse)[..., 0]

    def of_rows(self, keep: Flags) -> "SpeakerModel":
        return SpeakerModel(self.name, self.rows.filter(keep), self.total)


def as_scenes(childrens_choices: pl.DataFrame) -> pl.DataFrame:
    """With the extensions that each condition asks about, and the chance level."""
    extensions = [choice_extensions(condition) for condition in childrens_choices["condition"]]
    return childrens_choices.with_columns(
        *pl.DataFrame(extensions, list(_EXTENSIONS), orient="row"), chance=0.5
    )
