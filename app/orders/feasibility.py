"""Refuse, by arithmetic alone, designs that no order can meet."""

from collections import Counter
from math import comb

from ..errors import InputError
from ..wording import count
from .blueprint import Blueprint
from .limits import MOST_APPEARANCES, MOST_PER_TRIAL, MOST_TRIALS
from .vocabulary import name_pairs

_OR_ALLOW = "or set allow_inseparable = true."


def refuse_impossible(plan: Blueprint) -> None:
    _check_size(plan)
    for index in range(len(plan.groups)):
        _check_filling(plan, index)
    _check_unnamed(plan)
    for index in range(len(plan.groups)):
        _check_gap(plan, index)
        if not plan.design.allow_inseparable:
            _check_separable(plan, index)
            _check_foils(plan, index)
    _check_diversities(plan)


def _turns(plan: Blueprint, index: int) -> tuple[int, int]:
    """The fewest and the most times that a pair of this group is an extra."""
    places = [len(columns) * plan.group_trials[index] for columns in plan.lent_columns]
    pairs = len(plan.groups[index])
    return sum(n // pairs for n in places), sum(-(-n // pairs) for n in places)


def _check_size(plan: Blueprint) -> None:
    if len(plan.pair_columns) + max(len(plan.word_columns), len(plan.object_columns)) > MOST_PER_TRIAL:
        raise InputError(f"A trial has at most {MOST_PER_TRIAL} words and as many objects, extras included.")
    if plan.trials > MOST_TRIALS or plan.trials * plan.width > MOST_APPEARANCES:
        raise InputError(
            f"This design has {plan.trials:,} trials with {plan.trials * plan.width:,} appearances; "
            f"the limits are {MOST_TRIALS:,} and {MOST_APPEARANCES:,}. Use fewer pairs or lower frequencies."
        )


def _check_filling(plan: Blueprint, index: int) -> None:
    group, trials, per_trial = plan.groups[index], plan.group_trials[index], len(plan.pair_columns)
    if len(group) < plan.group_width:
        raise InputError(
            f"A trial needs {plan.group_width} different pairs of one group, but the group of "
            f"{name_pairs(group)} has only {len(group)}. Add pairs to it, or put fewer on a trial."
        )
    if spare := plan.group_totals[index] % per_trial:
        raise InputError(
            f"The frequencies of {name_pairs(group)} add up to {plan.group_totals[index]}, which does not "
            f"fill whole trials of {per_trial} pairs. Change the pairs or frequencies so that they add up to "
            f"{plan.group_totals[index] - spare} or {plan.group_totals[index] - spare + per_trial}, "
            "or change pairs_per_trial."
        )
    appearances, commonest = _commonest(plan, index)
    if appearances > trials:
        lending = " (turns as an extra included)" if _turns(plan, index)[0] else ""
        raise InputError(
            f"Pair {commonest[0]} must appear {appearances} times{lending}, but its group fills only "
            f"{count(trials, 'trial')}. Lower {_frequency_key(plan)}, add pairs, or put fewer on a trial."
        )


def _commonest(plan: Blueprint, index: int) -> tuple[int, list[int]]:
    highest = max(plan.frequencies[pair] for pair in plan.groups[index])
    pairs = [pair for pair in plan.groups[index] if plan.frequencies[pair] == highest]
    return highest + _turns(plan, index)[0], pairs


def _frequency_key(plan: Blueprint) -> str:
    return "zipf" if plan.design.zipf else "its frequency"


def _check_unnamed(plan: Blueprint) -> None:
    unnamed, per_trial = len(plan.unnamed), len(plan.object_columns)
    if unnamed > per_trial * plan.trials:
        raise InputError(
            f"{count(plan.trials, 'trial')} with extra_objects_per_trial = {per_trial} cannot show "
            f"{count(unnamed, 'unnamed object')}. Raise extra_objects_per_trial, or lower unnamed_objects."
        )
    if 0 < unnamed < (needed := per_trial * min(plan.gap + 1, plan.trials)):
        raise InputError(
            f"With {count(per_trial, 'extra object')} on a trial and least_gap = {plan.design.least_gap}, "
            f"unnamed_objects must be at least {needed}, not {unnamed}. Raise it, or lower least_gap."
        )


def _check_gap(plan: Blueprint, index: int) -> None:
    group, gap = plan.groups[index], plan.design.least_gap
    fix = "Lower least_gap (0 turns the rule off)"
    appearances, commonest = _commonest(plan, index)
    needed = (appearances - 1) * (gap + 1) - (-len(commonest) // plan.group_width)
    stretches, rest = divmod(plan.trials, gap + 1)
    disjoint = len(group) // plan.group_width
    if plan.group_trials[index] > stretches * disjoint + min(disjoint, rest):
        raise InputError(
            f"With least_gap = {gap}, no pair repeats within {gap + 1} trials in a row, but "
            f"{name_pairs(group)} can fill only {count(disjoint, 'trial')} without a repeat, and must fill "
            f"{plan.group_trials[index]} of the {plan.trials}. {fix}, add pairs, or put fewer on a trial."
        )
    if needed > plan.trials:
        raise InputError(
            f"For {name_pairs(commonest)} to appear {appearances} times with least_gap = {gap} takes "
            f"{needed} trials, but the design has {plan.trials}. {fix}, or lower {_frequency_key(plan)}."
        )


def _check_separable(plan: Blueprint, index: int) -> None:
    group, trials, per_trial = plan.groups[index], plan.group_trials[index], len(plan.pair_columns)
    if len(group) == per_trial > 1:
        raise InputError(
            f"Every trial of {name_pairs(group)} would hold them all, so nobody could tell them apart. "
            f"Add pairs to their group, lower pairs_per_trial, {_OR_ALLOW}"
        )
    if (
        trials == plan.trials
        and plan.group_width == per_trial > 1
        and len(group) == per_trial * (plan.gap + 1)
    ):
        raise InputError(
            f"With {len(group)} pairs, {per_trial} on a trial and least_gap = {plan.gap}, the same "
            f"{plan.gap + 1} trials must repeat in turn, so nobody could tell their pairs apart. "
            f"Lower least_gap (0 turns the rule off), add pairs, lower pairs_per_trial, {_OR_ALLOW}"
        )
    for frequency, pairs in Counter(plan.frequencies[pair] for pair in group).items():
        # Past 20, the number of ways exceeds any number of pairs and is slow to work out.
        if pairs > comb(trials, min(frequency, trials - frequency, 20)):
            raise InputError(
                f"{pairs} pairs with frequency {frequency} share {count(trials, 'trial')}, so some must "
                "appear on exactly the same ones, and nobody could tell them apart. "
                f"Raise the frequency, lower pairs_per_trial, {_OR_ALLOW}"
            )


def _check_foils(plan: Blueprint, index: int) -> None:
    """Each foil must miss one of a word's trials, or it would fit the word as well as its own object."""
    group, foils = plan.groups[index], len(plan.object_columns)
    to_choose_from = len(plan.unnamed) or len(group) - 1
    for frequency in sorted({plan.frequencies[pair] for pair in group} - {1}):
        if frequency * foils > (frequency - 1) * to_choose_from:
            more = "unnamed_objects" if plan.unnamed else "the number of pairs"
            raise InputError(
                f"With {count(foils, 'extra object')} on a trial out of {to_choose_from}, a word of "
                f"frequency {frequency} has one of them on all its trials, so nobody could learn it. "
                f"Raise the frequency or {more}, lower extra_objects_per_trial, {_OR_ALLOW}"
            )


def _check_diversities(plan: Blueprint) -> None:
    for (pairs, low, high), target in zip(plan.bands, plan.targets, strict=True):
        index = plan.group_of[pairs[0]]
        others, turns = len(plan.groups[index]) - 1 + len(plan.unnamed), _turns(plan, index)[1]
        most = sum(min(others, (plan.frequencies[pair] + turns) * (plan.width - 1)) for pair in pairs)
        asked = f"A diversity of {target.diversity:g} is out of reach for {name_pairs(pairs)}"
        if low > most:
            raise InputError(
                f"{asked}: their group's size and their frequency allow at most {most / len(pairs):.4g}. "
                "Lower the diversity, or raise the frequency, pairs_per_trial or the size of the group."
            )
        if high < (plan.width - 1) * len(pairs):
            raise InputError(
                f"{asked}: a single trial gives a pair {count(plan.width - 1, 'companion')}. "
                "Raise the diversity, or put fewer on a trial."
            )
        alike = len({plan.frequencies[pair] for pair in plan.groups[index]}) == 1
        separate = not plan.design.allow_inseparable and plan.width == len(plan.pair_columns) > 1
        if alike and separate and high < plan.width * len(pairs):
            raise InputError(
                f"{asked}: below {plan.width}, some always appear together, and nobody could tell them "
                f"apart. Raise the diversity, lower pairs_per_trial, {_OR_ALLOW}"
            )
        # Inside a closed group, every meeting counts for both pairs.
        step = 2 if len(pairs) == others + 1 else 1
        if (below := high - high % step) < low:
            raise InputError(
                f"{asked}: the nearest means that they can have are {below / len(pairs):.4g} and "
                f"{(below + step) / len(pairs):.4g}. Ask for one of those, or raise diversity_tolerance."
            )
