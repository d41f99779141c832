"""`associative` without its pull towards uncertainty."""

from ..driver import CompiledRule, Scene
from ..lane_math import Random, compiled
from ..lanes import Lanes
from ..learner import Learner
from . import _associations as associations
from ._decay import alpha_parameter


@compiled
def learn(memory: associations.Memory, params: tuple[Lanes, ...], scene: Scene, random: Random) -> None:
    chi, alpha = params
    associations.meet(memory, scene)
    for i in range(len(scene.words)):
        memory.words.attention[i] = 1.0
    for j in range(len(scene.objects)):
        memory.objects.attention[j] = 1.0
    associations.forget(memory, scene, alpha)
    associations.share_out(memory, scene, chi, True)


LEARNER = Learner(
    name="familiarity",
    summary="Shares attention among the pairings on a trial by their familiarity alone.",
    source="Kachergis & Frank, model comparison",
    parameters=(
        associations.chi_parameter(0.1079),
        alpha_parameter(0.9925),
    ),
    rule=CompiledRule(associations.start, learn, associations.answer),
)
