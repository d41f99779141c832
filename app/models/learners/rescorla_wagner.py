"""The words of a trial are cues that together predict its objects, and learn from the error."""

from ..driver import CompiledRule, Scene
from ..lane_math import Random, compiled
from ..lanes import LaneArray, Lanes, maximum, minimum
from ..learner import Learner, Parameter
from ..schedule import Indices
from ._decay import Fading, alpha_parameter, decay, start, unit

_LARGEST_ERROR = 1e6  # Above a rate of 2 / words a trial the rule diverges; this keeps it finite.


@compiled
def learn(memory: Fading, params: tuple[Lanes, ...], scene: Scene, random: Random) -> None:
    rate, alpha = params
    decay(memory, alpha)
    limit = _LARGEST_ERROR * unit(memory)
    for shown in scene.objects:
        error = unit(memory)
        for word in scene.words:
            error -= memory.strength[word, shown]
        gain = rate * minimum(maximum(error, 0.0 - limit), limit)
        for word in scene.words:
            memory.strength[word, shown] += gain


@compiled
def answer(
    memory: Fading, params: tuple[Lanes, ...], word: int, offered: Indices, weights: LaneArray
) -> None:
    for position in range(len(offered)):
        weights[position] = maximum(memory.strength[word, offered[position]], 0.0)


LEARNER = Learner(
    name="rescorla-wagner",
    summary="Learns from the error in how well the words of a trial predict each object.",
    source="Rescorla & Wagner (1972)",
    parameters=(
        Parameter("rate", 0.001, 1, 0.0354, "share of the error that each word makes up", "log"),
        alpha_parameter(1),
    ),
    rule=CompiledRule(start, learn, answer),
)
