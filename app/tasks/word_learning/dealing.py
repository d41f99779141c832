"""Giving each role its word or object, and each showing its talker or exemplar."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ...settings import SettingError, under
from ...wording import count, some_of, suggestion
from ..base import Draw, Need
from ..base.study_files import Item
from .drawing import TrialDrawer
from .drawn import Branch, DrawnTrial, Side, Stimulus
from .settings import HeldOut, Items

VARIANTS: dict[Side, str] = {"words": "talkers", "objects": "exemplars"}


class WrittenWord(Item):
    """A word without a sound."""

    __slots__ = ()

    @property
    def file(self) -> str:
        return self.name


class Supply:
    """Where a block's words, or its objects, come from.

    A name is tied to one item, dealt from a pool of its own, or dealt from the block's folder. That folder
    keeps back whatever the first two may need.
    """

    def __init__(self, side: Side, folder: Sequence[Item], rules: Sequence[Items]) -> None:
        self.side = side
        self.tied: dict[str, Item] = {}
        self.pool_number: dict[str, int] = {}
        self.pools: list[Sequence[Item]] = [folder]
        self.spelling: dict[str, str] = {}
        self.variants: dict[str, tuple[str, ...]] = {}
        self.ambiguous: set[str] = set()
        # A rule that lists its names comes last, and overrides one that ties a whole folder.
        listed: set[str] = set()
        for index, rule in sorted(enumerate(rules), key=lambda each: bool(each[1].names)):
            with under("items", index):
                self._follow(rule, folder, listed)
        if rules:
            tied = {item.file for item in self.tied.values()}
            smaller = {item.file for pool in self.pools[1:] if len(pool) < len(folder) for item in pool}
            self.pools = [[item for item in pool if item.file not in tied] for pool in self.pools]
            self.pools[0] = [item for item in self.pools[0] if item.file not in smaller]

    def _follow(self, rule: Items, folder: Sequence[Item], listed: set[str]) -> None:
        if wanted := getattr(rule, VARIANTS[self.side]):
            self.variants |= dict.fromkeys(rule.covers, wanted)
        if (items := self._items_of(rule, folder)) is None:
            return
        by_name = {item.name: item for item in items}
        if not rule.names:
            self.ambiguous.update(
                name for name in by_name if self.tied.get(name, by_name[name]) != by_name[name]
            )
            self.tied |= by_name
            return
        if twice := listed.intersection(rule.names):
            raise SettingError(f"An earlier entry gives '{min(twice)}' its {self.side}. Keep one.", "names")
        listed.update(rule.names)
        self.ambiguous.difference_update(rule.names)
        found = [name for name in rule.names if name in by_name and getattr(rule, self.side)]
        if len(found) == len(rule.names):
            self.tied |= {name: by_name[name] for name in found}
        elif found:
            odd = next(name for name in rule.names if name not in by_name)
            problem = f"'{found[0]}' is tied to the file of its name, but there is none for '{odd}'."
            fix = f"{suggestion(odd, by_name)} Names to be dealt at random need an entry of their own."
            raise SettingError(f"{problem} {fix}", "names")
        elif len(items) < len(rule.names):
            problem = (
                f"There are {count(len(rule.names), 'name')}, but only {len(items)} of the {self.side} fit."
            )
            raise SettingError(f"{problem} Add some.", "names")
        elif len(items) == 1:
            self.tied[rule.names[0]] = items[0]
        else:
            for name in rule.names:
                self.tied.pop(name, None)
                self.pool_number[name] = len(self.pools)
            self.pools.append(items)

    def _items_of(self, rule: Items, folder: Sequence[Item]) -> Sequence[Item] | None:
        """None if the rule says nothing of where this side comes from."""
        items: Sequence[Item] | None = getattr(rule, self.side)
        tags_key = "word_tags" if self.side == "words" else "object_tags"
        if self.side == "words" and rule.text:
            if items is None:
                return [WrittenWord(text, {}, {}) for text in dict.fromkeys(rule.text)]
            if len(rule.text) != len(rule.names):
                raise SettingError("Beside `words`, give one spelling for each of `names`.", "text")
            self.spelling |= zip(rule.names, rule.text, strict=True)
        for tag, value in getattr(rule, tags_key).items():
            items = folder if items is None else items
            values = sorted({item.tags[tag] for item in items if tag in item.tags})
            if not values:
                hint = suggestion(tag, sorted({name for item in items for name in item.tags}))
                raise SettingError(f"The folder's tags.csv has no tag '{tag}'. {hint}", tags_key)
            if value not in values:
                raise SettingError(f"None has {tag} '{value}'. {suggestion(value, values)}", tags_key)
            items = [item for item in items if item.tags.get(tag) == value]
        return items

    def candidates(self, name: str) -> Sequence[Item]:
        return [self.tied[name]] if name in self.tied else self.pools[self.pool_number.get(name, 0)]

    def demand(self, names: Iterable[str]) -> Counter[int]:
        """How many items these names take from each pool."""
        return Counter(self.pool_number.get(name, 0) for name in names if name not in self.tied)

    def needs(self, demands: Sequence[Counter[int]], conditions_each: int) -> Iterator[Need]:
        """Given each condition's demand, for a participant who does the most demanding ones."""
        for number, pool in enumerate(self.pools):
            if most := sum(sorted(demand[number] for demand in demands)[-conditions_each:]):
                yield Need(self.side, pool, most)

    def deal(self, roles: Mapping[int, str], draw: Draw) -> dict[int, Stimulus]:
        dealt = {number: self.tied[name] for number, name in roles.items() if name in self.tied}
        by_pool = defaultdict(list)
        for number, name in roles.items():
            if number not in dealt:
                by_pool[self.pool_number.get(name, 0)].append(number)
        for pool, numbers in by_pool.items():
            dealt |= zip(numbers, draw.take(self.pools[pool], len(numbers)), strict=True)
        return {number: self._stimulus(roles[number], item) for number, item in sorted(dealt.items())}

    def _stimulus(self, name: str, item: Item) -> Stimulus:
        return Stimulus(item.name, item.variants, text=self.spelling.get(name, item.tags.get("text")))


class Showing(NamedTuple):
    """One word or object on one trial, with what limits its talker or exemplar."""

    side: Side
    role: int
    asked_for: str
    """In the trial's row, or ""."""
    of_stage: tuple[str, ...]
    is_test: bool
    is_foil: bool


def showings(drawer: TrialDrawer, trial: DrawnTrial) -> Iterator[Showing | None]:
    """One for each of the trial's slots. A branch keeps its variant, so only its spare needs one."""
    presentation = drawer.presentations[trial.presentation]
    stage = drawer.settings[presentation.stage]
    named = {shown for word in trial.words if isinstance(word, int) for shown in drawer.meanings.of(word)}
    for index, slot in enumerate(trial.slots):
        is_word = index < len(trial.words)
        role = slot.spare if isinstance(slot, Branch) else slot
        if role is None or role in drawer.unheard:
            yield None
        else:
            yield Showing(
                side="words" if is_word else "objects",
                role=role,
                asked_for=trial.variants[index] if trial.variants else "",
                of_stage=stage.talkers if is_word else stage.exemplars,
                is_test=presentation.phase == "test",
                is_foil=not is_word and role not in named,
            )


def usable_variants(own: Iterable[str], *limits: Sequence[str]) -> list[str]:
    """Limits spare an item that has only one variant, so that it can stand beside those with several."""
    names = list(own)
    return (
        names
        if len(names) <= 1
        else [name for name in names if all(name in (each or names) for each in limits)]
    )


def named_in_training(drawer: TrialDrawer) -> dict[tuple[Side, int], set[str]]:
    """For each role, the variants that a training stage or row asks for, and so cannot be held out."""
    named: dict[tuple[Side, int], set[str]] = defaultdict(set)
    for trial in drawer.trials:
        for showing in showings(drawer, trial):
            if showing and not showing.is_test:
                own = [showing.asked_for] if showing.asked_for else showing.of_stage
                named[showing.side, showing.role].update(own)
    return named


def check_variants(
    showing: Showing, name: str, supply: Supply, held_out: HeldOut, trained: Collection[str]
) -> None:
    """Every item that the role may be dealt must have a talker or exemplar for this showing."""
    key, of_role = VARIANTS[showing.side], supply.variants.get(name, ())
    for item in supply.candidates(name):
        has = f"{name} may be '{item.name}', whose {key} are {some_of(list(item.variants)) or 'none'}"
        if showing.asked_for:
            if showing.asked_for not in item.variants:
                raise SettingError(f"There is no {name}:{showing.asked_for}: {has}.", "trials")
        elif item.variants and not (usable := usable_variants(item.variants, of_role, showing.of_stage)):
            raise SettingError(f"None of the {key} that are asked for is left: {has}.", key)
        elif len(item.variants) > 1 and not showing.of_stage:
            if len(usable) <= (held := getattr(held_out, key)):
                raise SettingError(f"`held_out` leaves no {key} for training: {has}.")
            if len(set(usable).difference(trained)) < held:
                asked = f"Training asks for {some_of(sorted(trained))}"
                raise SettingError(f"{asked}, which leaves too few {key} for `held_out`: {has}.")


class VariantCycles:
    """Each role goes through all its variants, in a random order, before any comes again.

    An object's turns as a foil have a cycle of their own, so that its word meets a new exemplar each time.
    """

    def __init__(self, held_out: HeldOut, drawer: TrialDrawer) -> None:
        self.held_out, self.random = held_out, drawer.draw.random
        self._trained = named_in_training(drawer) if held_out.talkers or held_out.exemplars else {}
        self._test_only: dict[tuple[Side, int], list[str]] = {}
        self._left: dict[tuple[object, ...], list[str]] = {}

    def next(self, showing: Showing, stimulus: Stimulus, of_role: Sequence[str]) -> str:
        if showing.asked_for or len(stimulus.variants) <= 1:
            return showing.asked_for
        usable = usable_variants(stimulus.variants, of_role, showing.of_stage)
        role = (showing.side, showing.role)
        if not showing.of_stage and (held := getattr(self.held_out, VARIANTS[showing.side])):
            if role not in self._test_only:
                untrained = [name for name in usable if name not in self._trained.get(role, ())]
                self._test_only[role] = self.random.sample(untrained, held)
            usable = [name for name in usable if (name in self._test_only[role]) == showing.is_test]
        left = self._left.setdefault((role, showing.is_foil, *usable), [])
        if not left:
            left += self.random.sample(usable, len(usable))
        return left.pop()


class Dealt(NamedTuple):
    trials: list[DrawnTrial]
    words: dict[int, Stimulus]
    objects: dict[int, Stimulus]


def role_names(drawer: TrialDrawer) -> dict[Side, dict[int, str]]:
    new = drawer.new_words | drawer.new_objects
    words, objects = (
        {role: new.get(role) or drawer.names.of(role) for role in side} for side in drawer.roles()
    )
    return {"words": words, "objects": objects}


def deal(drawer: TrialDrawer, supplies: Mapping[Side, Supply], held_out: HeldOut) -> Dealt:
    """The drawer's trials with their variants, and the stimulus of each role."""
    roles = role_names(drawer)
    stimuli = {side: supplies[side].deal(roles[side], drawer.draw) for side in roles}
    if all(len(each.variants) <= 1 for side in stimuli.values() for each in side.values()):
        return Dealt(drawer.trials, stimuli["words"], stimuli["objects"])
    cycles = VariantCycles(held_out, drawer)
    used: set[tuple[Side, int, str]] = set()

    def variant(showing: Showing | None) -> str:
        if not showing:
            return ""
        side, role = showing.side, showing.role
        name = cycles.next(showing, stimuli[side][role], supplies[side].variants.get(roles[side][role], ()))
        used.add((side, role, stimuli[side][role].variant(name)))
        return name

    trials = [
        trial._replace(variants=tuple(map(variant, showings(drawer, trial)))) for trial in drawer.trials
    ]
    # The browser downloads only what the participant may meet.
    for side, dealt in stimuli.items():
        for role, stimulus in dealt.items():
            variants = {
                name: media for name, media in stimulus.variants.items() if (side, role, name) in used
            }
            dealt[role] = stimulus._replace(variants=variants)
    return Dealt(trials, stimuli["words"], stimuli["objects"])
