"""`associative`, with novelty in the place of entropy."""

from ..driver import CompiledRule, Scene
from ..lane_math import Random, compiled
from ..lanes import Lanes
from ..learner import Learner
from ..schedule import Indices
from . import _associations as associations
from ._decay import alpha_parameter


@compiled
def _attend_to_novelty(margin: associations.Margin, present: Indices, lambda_: Lanes) -> None:
    for position in range(len(present)):
        margin.appearances[present[position]] += 1.0
        margin.attention[position] = lambda_ / (1.0 + margin.appearances[present[position]])
    associations.exponentiate(margin.attention, len(present))


@compiled
def learn(memory: associations.Memory, params: tuple[Lanes, ...], scene: Scene, random: Random) -> None:
    chi, lambda_, alpha = params
    associations.meet(memory, scene)
    _attend_to_novelty(memory.words, scene.words, lambda_)
    _attend_to_novelty(memory.objects, scene.objects, lambda_)
    associations.forget(memory, scene, alpha)
    associations.share_out(memory, scene, chi, True)


LEARNER = Learner(
    name="novelty",
    summary="Shares attention among the pairings on a trial by their familiarity and novelty.",
    source="Kachergis & Frank, model comparison",
    parameters=(
        associations.chi_parameter(0.1351),
        associations.lambda_parameter(4.664, "novel"),
        alpha_parameter(1),
    ),
    rule=CompiledRule(associations.start, learn, associations.answer),
)
