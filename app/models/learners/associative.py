"""Attention goes to pairings that are already familiar, and to words and objects that are uncertain."""

from ..driver import CompiledRule, Scene
from ..lane_math import Random, compiled
from ..lanes import Lanes
from ..learner import Learner
from . import _associations as associations
from ._decay import alpha_parameter


@compiled
def learn(memory: associations.Memory, params: tuple[Lanes, ...], scene: Scene, random: Random) -> None:
    chi, lambda_, alpha = params
    associations.weigh_uncertainty(memory, scene, lambda_, alpha)
    associations.share_out(memory, scene, chi, True)


LEARNER = Learner(
    name="associative",
    summary="Shares attention among the pairings on a trial by their familiarity and uncertainty.",
    source="Kachergis, Yu & Shiffrin (2017)",
    parameters=(
        associations.chi_parameter(0.15676),
        associations.lambda_parameter(26.80854),
        alpha_parameter(0.99924),
    ),
    rule=CompiledRule(associations.start, learn, associations.answer),
)
