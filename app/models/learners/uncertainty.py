"""`associative` without its pull towards familiar pairings."""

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
    associations.share_out(memory, scene, chi, False)


LEARNER = Learner(
    name="uncertainty",
    summary="Shares attention among the pairings on a trial by their uncertainty alone.",
    source="Kachergis & Frank, model comparison",
    parameters=(
        associations.chi_parameter(0.118),
        associations.lambda_parameter(20.35),
        alpha_parameter(0.9844),
    ),
    rule=CompiledRule(associations.start, learn, associations.answer),
)
