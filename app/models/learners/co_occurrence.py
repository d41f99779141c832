"""Counts how often each word and object occur together."""

from ..driver import CompiledRule, Scene
from ..lane_math import Random, compiled
from ..lanes import Lanes
from ..learner import Learner
from ._decay import Fading, alpha_parameter, decay, start, unit


@compiled
def learn(memory: Fading, params: tuple[Lanes, ...], scene: Scene, random: Random) -> None:
    (alpha,) = params
    decay(memory, alpha)
    for word in scene.words:
        for shown in scene.objects:
            memory.strength[word, shown] += unit(memory)


LEARNER = Learner(
    name="co-occurrence",
    summary="Counts co-occurrences, which fade.",
    source="Kachergis & Frank, model comparison",
    parameters=(alpha_parameter(0.9893),),
    rule=CompiledRule(start, learn),
)
