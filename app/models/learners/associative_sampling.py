"""`associative`, but each word attends to just one object, drawn by the same weights."""

from ..driver import CompiledRule, Scene
from ..lane_math import Random, compiled, draw
from ..lanes import Lanes, maximum, where
from ..learner import Learner
from . import _associations as associations
from ._decay import alpha_parameter, unit


@compiled
def learn(memory: associations.Memory, params: tuple[Lanes, ...], scene: Scene, random: Random) -> None:
    chi, lambda_, alpha = params
    associations.weigh_uncertainty(memory, scene, lambda_, alpha)
    total: Lanes = 0.0
    for i in range(len(scene.words)):
        for j in range(len(scene.objects)):
            memory.weights[j] = (
                memory.objects.attention[j] * memory.strength[scene.words[i], scene.objects[j]]
            )
        memory.picks[i] = draw(memory.weights, len(scene.objects), random)
        for j in range(len(scene.objects)):
            total += where(memory.picks[i] == j, associations.weight(memory, scene, i, j, True), 0.0)
    each, budget = 1.0 / maximum(total, 1e-300), chi * unit(memory)
    for i in range(len(scene.words)):
        for j in range(len(scene.objects)):
            share = where(memory.picks[i] == j, associations.weight(memory, scene, i, j, True) * each, 0.0)
            associations.strengthen(memory, scene.words[i], scene.objects[j], share * budget)


LEARNER = Learner(
    name="associative-sampling",
    summary="Each word samples one object by familiarity and uncertainty, and only those pairings gain.",
    source="Kachergis & Frank, model comparison",
    parameters=(
        associations.chi_parameter(0.1315),
        associations.lambda_parameter(11.48),
        alpha_parameter(0.9883),
    ),
    rule=CompiledRule(associations.start, learn, simulated=True),
)
