"""Refuse, by arithmetic alone, designs that no order can meet."""

from collections import Counter, defaultdict
from math import ceil, comb

from ..errors import InputError
from ..wording import count
from .blueprint import Blueprint
from .limits import MOST_APPEARANCES, MOST_PER_TRIAL, MOST_TRIALS
from .vocabulary import SetFoil, Spacing, name_pairs

_OR_ALLOW = "or set allow_inseparable = true."


def refuse_impossible(blueprint: Blueprint) -> None:
    _check_size(blueprint)
    for index in range(len(blueprint.groups)):
        _check_filling(blueprint, index)
    _check_unnamed(blueprint)
    _check_set_foils(blueprint)
    if blueprint.has_own_spacing:
        _check_own_spacing(blueprint)
    for index in range(len(blueprint.groups)):
        if blueprint.stated_gap <= blueprint.shortest_own_gap:  # then it holds between all appearances
            _check_gap(blueprint, index)
        if not blueprint.design.allow_inseparable:
            _check_separable(blueprint, index)
            _check_foils(blueprint, index)
    _check_meetings(blueprint)
    _check_diversities(blueprint)
    if blueprint.has_own_spacing and blueprint.has_extras:
        pairs_alone = blueprint.without_extras()
        for index in range(len(blueprint.groups)):
            _check_gap(pairs_alone, index)


def _gap_key(blueprint: Blueprint) -> str:
    """The key that set `blueprint.gap`."""
    if blueprint.has_extras:
        return "least_gap" if blueprint.design.extra_gap is None else "extra_gap"
    is_exact = Spacing(blueprint.stated_gap, blueprint.stated_gap) in blueprint.spacings.values()
    return "exact_gap" if is_exact else "least_gap"


def _turns(blueprint: Blueprint, index: int) -> tuple[int, int]:
    """The fewest and the most times that a pair of this group is an extra."""
    places = [len(columns) * blueprint.group_trials[index] for columns in blueprint.lent_columns]
    pairs = len(blueprint.groups[index])
    if blueprint.extra_foils:  # turns are then unequal
        return 0, sum(places)
    return sum(n // pairs for n in places), sum(ceil(n / pairs) for n in places)


def _check_size(blueprint: Blueprint) -> None:
    extras = max(len(blueprint.word_columns), len(blueprint.object_columns))
    if len(blueprint.pair_columns) + extras > MOST_PER_TRIAL:
        raise InputError(f"A trial has at most {MOST_PER_TRIAL} words and as many objects, extras included.")
    appearances = blueprint.trials * blueprint.width
    if blueprint.trials > MOST_TRIALS or appearances > MOST_APPEARANCES:
        raise InputError(
            f"This design has {blueprint.trials:,} trials with {appearances:,} appearances; "
            f"the limits are {MOST_TRIALS:,} and {MOST_APPEARANCES:,}. Use fewer pairs or lower frequencies."
        )


def _check_filling(blueprint: Blueprint, index: int) -> None:
    group, trials, per_trial = (
        blueprint.groups[index],
        blueprint.group_trials[index],
        len(blueprint.pair_columns),
    )
    if len(group) < blueprint.group_width:
        raise InputError(
            f"A trial needs {blueprint.group_width} different pairs of one group, but the group of "
            f"{name_pairs(group)} has only {len(group)}. Add pairs to it, or put fewer on a trial."
        )
    total = blueprint.group_totals[index]
    if spare := total % per_trial:
        raise InputError(
            f"The frequencies of {name_pairs(group)} add up to {total}, which does not "
            f"fill whole trials of {per_trial} pairs. Change the pairs or frequencies so that they add up to "
            f"{total - spare} or {total - spare + per_trial}, "
            "or change pairs_per_trial."
        )
    appearances, commonest = _commonest(blueprint, index)
    if appearances > trials:
        lending = " (turns as an extra included)" if _turns(blueprint, index)[0] else ""
        raise InputError(
            f"Pair {commonest[0]} must appear {appearances} times{lending}, but its group fills only "
            f"{count(trials, 'trial')}. Lower {_frequency_key(blueprint)}, add pairs, "
            "or put fewer on a trial."
        )


def _commonest(blueprint: Blueprint, index: int) -> tuple[int, list[int]]:
    highest = max(blueprint.frequencies[pair] for pair in blueprint.groups[index])
    pairs = [pair for pair in blueprint.groups[index] if blueprint.frequencies[pair] == highest]
    return highest + _turns(blueprint, index)[0], pairs


def _frequency_key(blueprint: Blueprint) -> str:
    return "zipf" if blueprint.design.zipf else "its frequency"


def _check_unnamed(blueprint: Blueprint) -> None:
    unnamed, per_trial = len(blueprint.unnamed), len(blueprint.object_columns)
    key = _gap_key(blueprint)
    replacing = len({each.foil for each in blueprint.replacing_foils})
    if unnamed > per_trial * blueprint.trials + replacing:
        raise InputError(
            f"{count(blueprint.trials, 'trial')} with extra_objects_per_trial = {per_trial} cannot show "
            f"{count(unnamed, 'unnamed object')}. Raise extra_objects_per_trial, or lower unnamed_objects."
        )
    if 0 < unnamed < (needed := per_trial * min(blueprint.gap + 1, blueprint.trials)):
        raise InputError(
            f"With {count(per_trial, 'extra object')} on a trial and {key} = {blueprint.stated_gap}, "
            f"unnamed_objects must be at least {needed}, not {unnamed}. Raise it, or lower {key}."
        )


def _check_gap(blueprint: Blueprint, index: int) -> None:
    group, gap = blueprint.groups[index], blueprint.stated_gap
    key = _gap_key(blueprint)
    fix = f"Lower {key}" if key == "exact_gap" else f"Lower {key} (0 turns the rule off)"
    if blueprint.has_extras and blueprint.design.extra_gap is None:
        fix += ", free the extras with extra_gap = 0"
    appearances, commonest = _commonest(blueprint, index)
    needed = (appearances - 1) * (gap + 1) + ceil(len(commonest) / blueprint.group_width)
    stretches, rest = divmod(blueprint.trials, gap + 1)
    disjoint = len(group) // blueprint.group_width
    if blueprint.group_trials[index] > stretches * disjoint + min(disjoint, rest):
        raise InputError(
            f"With {key} = {gap}, no pair repeats within {gap + 1} trials in a row, but "
            f"{name_pairs(group)} can fill only {count(disjoint, 'trial')} without a repeat, and must fill "
            f"{blueprint.group_trials[index]} of the {blueprint.trials}. {fix}, add pairs, "
            "or put fewer on a trial."
        )
    if needed > blueprint.trials:
        raise InputError(
            f"For {name_pairs(commonest)} to appear {appearances} times with {key} = {gap} takes "
            f"{needed} trials, but the design has {blueprint.trials}. {fix}, "
            f"or lower {_frequency_key(blueprint)}."
        )


def _check_own_spacing(blueprint: Blueprint) -> None:
    alike = defaultdict(list)
    for pair, frequency in blueprint.frequencies.items():
        alike[frequency, blueprint.spacings[pair]].append(pair)
    per_trial = len(blueprint.pair_columns)
    per_start = per_trial if blueprint.design.allow_inseparable else 1
    for (frequency, (least, most)), pairs in alike.items():
        key = "exact_gap" if least == most else "least_gap"
        # They cannot all begin on the first trial.
        starts = ceil(len(pairs) / (per_start if least == most else per_trial))
        if (needed := (frequency - 1) * (least + 1) + starts) > blueprint.trials:
            raise InputError(
                f"For {name_pairs(pairs)} to appear {frequency} times with {key} = {least} takes {needed} "
                f"trials, but the design has {blueprint.trials}. Lower {key} or the frequency, or add pairs."
            )
    is_exact = all(least == most for _, (least, most) in alike)
    if is_exact and len(alike) * per_start < per_trial:
        raise InputError(
            f"Pairs that start together with the same exact_gap and frequency stay together, so nobody could "
            f"tell apart the {per_trial} pairs of the first trial. Give a range with least_gap and most_gap, "
            f"give subsets different gaps, lower pairs_per_trial, {_OR_ALLOW}"
        )
    if is_exact and len(alike) == 1:
        [(frequency, (gap, _))] = alike
        if frequency > 1 and blueprint.pairs % (run := per_trial * (gap + 1)):
            raise InputError(
                f"With exact_gap = {gap} and {count(per_trial, 'pair')} on a trial, pairs come in runs of "
                f"{run}, and {blueprint.pairs} pairs do not make whole runs. Change the pairs or exact_gap."
            )


def _set_foils_by_word(blueprint: Blueprint) -> dict[int, list[SetFoil]]:
    by_word = defaultdict(list)
    for each in blueprint.wanted.set_foils:
        by_word[each.word].append(each)
    return by_word


def _check_set_foils(blueprint: Blueprint) -> None:
    replacing = blueprint.design.foils_replace_object
    places = 1 if replacing else len(blueprint.object_columns)
    if blueprint.wanted.set_foils and not places:
        raise InputError(
            "Set foils need a place on the trial. Set extra_objects_per_trial, or show them in place of the "
            "word's own object with foils_replace_object = true."
        )
    if replacing and not blueprint.wanted.set_foils:
        raise InputError("foils_replace_object needs set foils. Give foil_rates, or remove it.")
    for word, foils in _set_foils_by_word(blueprint).items():
        frequency, meetings = blueprint.frequencies[word], sum(each.meetings for each in foils)
        with_own = frequency - meetings if replacing else frequency
        if with_own < 1:
            raise InputError(
                f"Set foils would replace object {word} on all {count(frequency, 'trial')} of its word. "
                "Lower their rates."
            )
        if meetings > places * frequency:
            raise InputError(
                f"The set foils of word {word} take {meetings} places, but its {count(frequency, 'trial')} "
                f"have {places * frequency}. Lower their rates, or raise extra_objects_per_trial."
            )
        for encounter, listed in Counter(number for each in foils for number in each.encounters).items():
            if listed > places:
                raise InputError(
                    f"foil_encounters puts {listed} foils on encounter {encounter}, "
                    f"which has room for {places}."
                )
        commonest = max(each.meetings for each in foils)
        if commonest >= with_own and not blueprint.design.allow_inseparable:
            raise InputError(
                f"Word {word} would meet a set foil {count(commonest, 'time')} and its own object "
                f"{count(with_own, 'time')}, so nobody could learn it. Lower the foil's rate, {_OR_ALLOW}"
            )


def _check_meetings(blueprint: Blueprint) -> None:
    """The other objects on a word's trials must go round, without any being used too often."""
    if not blueprint.limits_meetings:
        return
    most, set_foils = blueprint.design.most_foil_meetings, _set_foils_by_word(blueprint)
    other_pairs, extra_objects = len(blueprint.pair_columns) - 1, len(blueprint.object_columns)
    for word, frequency in blueprint.frequencies.items():
        places = frequency * (other_pairs + extra_objects)
        if blueprint.extra_foils:
            places -= sum(each.meetings for each in set_foils[word])
        objects = len(blueprint.unnamed) - len(set_foils[word])
        if other_pairs or not blueprint.unnamed:
            objects += len(blueprint.groups[blueprint.group_of[word]]) - 1
        if places > objects * min(most or frequency, frequency):
            enough = ceil(places / objects) if objects > 0 else frequency + 1
            raise_most = f"Raise most_foil_meetings to {enough}, add" if enough <= frequency else "Add"
            each = f", each at most {count(most, 'time')}" if most else ""
            raise InputError(
                f"The trials of word {word} have {count(places, 'place')} for foils, but only "
                f"{count(objects, 'object')} can fill them{each}. "
                f"{raise_most} pairs or unnamed_objects, or put fewer on a trial."
            )


def _check_separable(blueprint: Blueprint, index: int) -> None:
    group, trials, per_trial = (
        blueprint.groups[index],
        blueprint.group_trials[index],
        len(blueprint.pair_columns),
    )
    if len(group) == per_trial > 1:
        raise InputError(
            f"Every trial of {name_pairs(group)} would hold them all, so nobody could tell them apart. "
            f"Add pairs to their group, lower pairs_per_trial, {_OR_ALLOW}"
        )
    if (
        trials == blueprint.trials
        and blueprint.group_width == per_trial > 1
        and len(group) == per_trial * (blueprint.gap + 1)
    ):
        raise InputError(
            f"With {len(group)} pairs, {per_trial} on a trial and {_gap_key(blueprint)} = {blueprint.gap}, "
            f"the same {blueprint.gap + 1} trials must repeat in turn, so nobody could tell their pairs "
            f"apart. Lower least_gap (0 turns the rule off), add pairs, lower pairs_per_trial, {_OR_ALLOW}"
        )
    for frequency, pairs in Counter(blueprint.frequencies[pair] for pair in group).items():
        # Past 20, the number of ways exceeds any number of pairs and is slow to work out.
        if pairs > comb(trials, min(frequency, trials - frequency, 20)):
            raise InputError(
                f"{pairs} pairs with frequency {frequency} share {count(trials, 'trial')}, so some must "
                "appear on exactly the same ones, and nobody could tell them apart. "
                f"Raise the frequency, lower pairs_per_trial, {_OR_ALLOW}"
            )


def _check_foils(blueprint: Blueprint, index: int) -> None:
    """Each foil must miss one of a word's trials, or it would fit the word as well as its own object."""
    group, foils = blueprint.groups[index], len(blueprint.object_columns)
    to_choose_from = len(blueprint.unnamed) or len(group) - 1
    for frequency in sorted({blueprint.frequencies[pair] for pair in group} - {1}):
        if frequency * foils > (frequency - 1) * to_choose_from:
            more = "unnamed_objects" if blueprint.unnamed else "the number of pairs"
            raise InputError(
                f"With {count(foils, 'extra object')} on a trial out of {to_choose_from}, a word of "
                f"frequency {frequency} has one of them on all its trials, so nobody could learn it. "
                f"Raise the frequency or {more}, lower extra_objects_per_trial, {_OR_ALLOW}"
            )


def _check_diversities(blueprint: Blueprint) -> None:
    for (pairs, low, high), (_, mean) in zip(
        blueprint.diversity_ranges, blueprint.wanted.diversities, strict=True
    ):
        index = blueprint.group_of[pairs[0]]
        others, turns = len(blueprint.groups[index]) - 1 + len(blueprint.unnamed), _turns(blueprint, index)[1]
        most = sum(
            min(others, (blueprint.frequencies[pair] + turns) * (blueprint.width - 1)) for pair in pairs
        )
        asked = f"A diversity of {mean:g} is out of reach for {name_pairs(pairs)}"
        if low > most:
            raise InputError(
                f"{asked}: their group's size and their frequency allow at most {most / len(pairs):.4g}. "
                "Lower the diversity, or raise the frequency, pairs_per_trial or the size of the group."
            )
        if high < (blueprint.width - 1) * len(pairs):
            raise InputError(
                f"{asked}: a single trial gives a pair {count(blueprint.width - 1, 'companion')}. "
                "Raise the diversity, or put fewer on a trial."
            )
        alike = len({blueprint.frequencies[pair] for pair in blueprint.groups[index]}) == 1
        separate = (
            not blueprint.design.allow_inseparable and blueprint.width == len(blueprint.pair_columns) > 1
        )
        if alike and separate and high < blueprint.width * len(pairs):
            raise InputError(
                f"{asked}: below {blueprint.width}, some always appear together, and nobody could tell them "
                f"apart. Raise the diversity, lower pairs_per_trial, {_OR_ALLOW}"
            )
        # Inside a closed group, every meeting counts for both pairs.
        step = 2 if len(pairs) == others + 1 else 1
        if (below := high - high % step) < low:
            raise InputError(
                f"{asked}: the nearest means that they can have are {below / len(pairs):.4g} and "
                f"{(below + step) / len(pairs):.4g}. Ask for one of those, or raise diversity_tolerance."
            )
