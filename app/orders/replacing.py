"""Set foils that are shown in place of a word's own object."""

from collections import defaultdict

from .blueprint import Blueprint
from .order import Order
from .shuffling import Uniform, shuffled


def replace_own_objects(blueprint: Blueprint, order: Order, random: Uniform) -> Order:
    """Put each replacing foil on its share of its word's trials, in an order that the search has finished."""
    if not blueprint.replacing_foils:
        return order
    trials_of = defaultdict(list)
    for index, trial in enumerate(order):
        for word in trial.words:
            trials_of[word].append(index)
    objects = [set(trial.objects) for trial in order]
    for word, foil, meetings, encounters in blueprint.replacing_foils:
        listed = [trials_of[word][encounter - 1] for encounter in encounters]
        candidates = listed or shuffled(trials_of[word], random)
        free = [index for index in candidates if word in objects[index] and foil not in objects[index]]
        for index in free[:meetings]:
            objects[index].remove(word)
            objects[index].add(foil)
    return tuple(
        trial._replace(objects=tuple(sorted(shown))) for trial, shown in zip(order, objects, strict=True)
    )


def restore_own_objects(blueprint: Blueprint, order: Order) -> Order:
    """The inverse of `replace_own_objects`."""
    if not blueprint.replacing_foils:
        return order
    restored = []
    for trial in order:
        absent = [word for word in trial.words if word not in trial.objects]
        own = {
            foil: word for word in absent for foil in trial.objects if (word, foil) in blueprint.set_meetings
        }
        restored.append(trial._replace(objects=tuple(sorted(own.get(each, each) for each in trial.objects))))
    return tuple(restored)
