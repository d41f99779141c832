"""Model formulas in lme4's notation. They are parsed into plain data, and never run as code.

    correct ~ log2(lag) * trial_type + offset(logit(chance)) + (trial_type | participant)

Between predictors, `+ - * : / ^` mean what they do in R. Inside a function they are arithmetic.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, NoReturn

from .errors import InputError
from .wording import column_name, suggestion

MOST_CHARACTERS = 1000
MOST_NESTING = 10
MOST_TERMS = 64
MOST_RANDOM_EFFECTS = 8
FUNCTIONS = ("log", "log2", "log10", "logit", "sqrt", "exp", "scale", "factor", "I", "offset")

_TOKEN = re.compile(r"`[^`]+`|[\w.]+|\|\||\S")
_NUMBER = re.compile(r"[0-9]+\.?[0-9]*|\.[0-9]+")
_NAME = re.compile(r"`.*\w.*`|\.*\w[\w.]*", re.DOTALL)
_AS_TYPED = str.maketrans({"\N{MINUS SIGN}": "-", "\N{EN DASH}": "-", "\N{MULTIPLICATION SIGN}": "*"})


class Operation(NamedTuple):
    """A function, or an arithmetic sign, and what it is applied to."""

    name: str
    operands: tuple["Expression", ...]


Expression = str | float | Operation
"""A column's name, a number, or something worked out from those."""
Term = tuple[Expression, ...]
"""A predictor, or an interaction of several. The intercept is the term with none."""


class RandomEffects(NamedTuple):
    terms: tuple[Term, ...]
    group: tuple[str, ...]
    """The columns whose combinations are the groups."""
    correlated: bool = True


@dataclass(frozen=True)
class Formula:
    text: str
    response: Expression
    terms: tuple[Term, ...]
    """The fixed effects, with main effects before interactions."""
    offsets: tuple[Expression, ...]
    random: tuple[RandomEffects, ...]

    @property
    def variables(self) -> list[str]:
        """Every column that it names."""
        terms = [*self.terms, *(term for each in self.random for term in (*each.terms, each.group))]
        parts = [self.response, *(part for term in terms for part in term), *self.offsets]
        return list(dict.fromkeys(name for part in parts for name in columns_in(part)))

    def __str__(self) -> str:
        return self.text


def columns_in(expression: Expression) -> Iterator[str]:
    if isinstance(expression, str):
        yield expression
    elif isinstance(expression, Operation):
        for operand in expression.operands:
            yield from columns_in(operand)


def written(expression: Expression) -> str:
    if not isinstance(expression, Operation):
        return expression if isinstance(expression, str) else f"{expression:g}"
    if expression.name in FUNCTIONS:
        return f"{expression.name}({written(expression.operands[0])})"
    sides = (
        f"({written(each)})" if isinstance(each, Operation) and each.name not in FUNCTIONS else written(each)
        for each in expression.operands
    )
    return f" {expression.name} ".join(sides)


def parse_formula(text: str) -> Formula:
    """Raises InputError for a mistake, saying where it is. Names are given as `column_name` spells them.

    >>> formula = parse_formula("correct ~ Age * log2(lag) + (1 | participant)")
    >>> [":".join(map(written, term)) for term in formula.terms]
    ['', 'age', 'log2(lag)', 'age:log2(lag)']
    >>> formula.variables
    ['correct', 'age', 'lag', 'participant']
    """
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"The formula is past the limit of {MOST_CHARACTERS:,} characters.")
    return _Parser(" ".join(text.translate(_AS_TYPED).split())).formula()


class _Parser:
    """Recursive descent, with a method for each level of precedence."""

    def __init__(self, text: str) -> None:
        self.text, self.tokens, self.at = text, list(_TOKEN.finditer(text)), 0
        self.offsets: list[Expression] = []
        self.random: list[RandomEffects] = []

    def formula(self) -> Formula:
        self._check_brackets()
        if "~" not in self.text:
            raise InputError("The formula needs a '~', as in: correct ~ condition + (1 | participant)")
        response = self._value()
        if not any(columns_in(response)):
            self._fail("needs a column before the '~'")
        self._expect("~")
        terms = self._model(is_whole=True)
        if self._next:
            self._fail(f"needs a '+' or another sign before '{self._next}'")
        if not self.random:
            raise InputError("The formula has no random effects. Add at least (1 | participant).")
        if len(self.random) > MOST_RANDOM_EFFECTS:
            raise InputError(f"The formula is past the limit of {MOST_RANDOM_EFFECTS} random effects.")
        if not terms:
            raise InputError("The formula has neither an intercept nor a predictor.")
        return Formula(self.text, response, terms, tuple(self.offsets), tuple(dict.fromkeys(self.random)))

    # Tokens.

    @property
    def _next(self) -> str:
        return self.tokens[self.at][0] if self.at < len(self.tokens) else ""

    def _take(self, *wanted: str) -> str:
        """The next token if it is one of these, else ""."""
        if (token := self._next) not in wanted:
            return ""
        self.at += 1
        return token

    def _expect(self, token: str) -> None:
        if not self._take(token):
            self._fail(f"needs '{token}'")

    def _fail(self, problem: str, advice: str = "") -> NoReturn:
        where = f"at '{self.text[self.tokens[self.at].start() :][:30]}'" if self._next else "at its end"
        raise InputError(f"The formula {problem}, {where}. {advice}".strip())

    def _check_brackets(self) -> None:
        depth = 0
        for token in self.tokens:
            depth += {"(": 1, ")": -1}.get(token[0], 0)
            if depth > MOST_NESTING:
                raise InputError(
                    f"The formula is past the limit of {MOST_NESTING} brackets inside each other."
                )
            if depth < 0:
                raise InputError("The formula has a ')' without its '('.")
        if depth:
            raise InputError("The formula has a '(' without its ')'.")

    def _bar_follows(self) -> bool:
        """Whether the next token opens a bracket of random effects."""
        depth = 0
        for token in self.tokens[self.at :]:
            depth += {"(": 1, ")": -1}.get(token[0], 0)
            if depth == 0 or (depth == 1 and token[0] in ("|", "||")):
                return depth == 1
        return False

    # Terms.

    def _model(self, *, is_whole: bool = False, has_intercept: bool = True) -> tuple[Term, ...]:
        """A sum. Only the whole right-hand side may hold offsets and random effects."""
        terms: list[Term] = [()] if has_intercept else []
        sign = self._take("+", "-") or "+"
        while sign:
            if number := self._take("0", "1"):
                named, adds = [()], (number == "1") == (sign == "+")
                terms = self._distinct([*terms, *named]) if adds else [term for term in terms if term]
            elif is_whole and sign == "+" and self._bar_follows():
                self._random_effects()
            elif is_whole and sign == "+" and self._take("offset"):
                self.offsets.append(self._in_brackets())
            elif sign == "+":
                terms = self._distinct([*terms, *self._product()])
            else:
                removed = set(map(frozenset, self._product()))
                terms = [term for term in terms if frozenset(term) not in removed]
            sign = self._take("+", "-")
        return tuple(sorted(terms, key=len))

    def _random_effects(self) -> None:
        self._expect("(")
        terms = self._model()
        if not terms or not (bar := self._take("|", "||")):
            self._fail("needs an intercept or a slope, and then '|'")
        for group in self._product():
            if not all(isinstance(column, str) for column in group):
                self._fail("needs plain columns after '|'")
            self.random.append(RandomEffects(terms, tuple(map(str, group)), correlated=bar == "|"))
        self._expect(")")

    def _product(self) -> list[Term]:
        terms = self._interaction()
        while sign := self._take("*", "/"):
            others = self._interaction()
            if sign == "*":
                terms = self._distinct([*terms, *others, *_crossed(terms, others)])
            else:
                outer = tuple(part for term in terms for part in term)
                terms = self._distinct([*terms, *_crossed([outer], others)])
        return terms

    def _interaction(self) -> list[Term]:
        terms = self._up_to_order()
        while self._take(":"):
            terms = self._distinct(_crossed(terms, self._up_to_order()))
        return terms

    def _up_to_order(self) -> list[Term]:
        terms = own = self._predictors()
        if self._take("^"):
            if len(own) == 1 or not (order := self._take("1", "2", "3", "4")):
                self._fail("can use '^' only as in (a + b + c)^2, up to 4", "For a square, write I(x^2).")
            for _ in range(int(order) - 1):
                terms = self._distinct([*terms, *_crossed(terms, own)])
        return terms

    def _predictors(self) -> list[Term]:
        if self._bar_follows():
            self._fail("has random effects inside another term", "Add them with '+'.")
        if self._take("("):
            terms = [term for term in self._model(has_intercept=False) if term]
            self._expect(")")
            return terms
        if _NUMBER.fullmatch(self._next):
            self._fail("has a number as a predictor", "For arithmetic, write as in I(x / 2).")
        return [(self._value(),)]

    def _distinct(self, terms: Iterable[Term]) -> list[Term]:
        found: dict[frozenset[Expression], Term] = {}
        for term in terms:
            found.setdefault(frozenset(term), term)
            if len(found) > MOST_TERMS:
                raise InputError(f"The formula is past the limit of {MOST_TERMS} terms.")
        return list(found.values())

    # Arithmetic.

    def _in_brackets(self) -> Expression:
        self._expect("(")
        first = self.at
        expression = self._sum()
        if self.at - first > 50:  # Each sign nests the expression one deeper.
            self._fail("is past the limit of 50 names and signs in one function")
        self._expect(")")
        return expression

    def _sum(self) -> Expression:
        total = 0.0 if self._next == "-" else self._multiplication()
        while sign := self._take("+", "-"):
            total = Operation(sign, (total, self._multiplication()))
        return total

    def _multiplication(self) -> Expression:
        result = self._power()
        while sign := self._take("*", "/"):
            result = Operation(sign, (result, self._power()))
        return result

    def _power(self) -> Expression:
        base = self._value()
        return Operation("^", (base, self._value())) if self._take("^") else base

    def _value(self) -> Expression:
        if (token := self._next) == "(":
            return self._in_brackets()
        if not _NAME.fullmatch(token):
            self._fail("needs a column's name")
        is_function = self.at + 1 < len(self.tokens) and self.tokens[self.at + 1][0] == "("
        if is_function and token == "offset":
            self._fail("has an offset inside another term", "Add it with '+'.")
        if is_function and token not in FUNCTIONS:
            self._fail(f"has no function '{token}'", suggestion(token, FUNCTIONS))
        self.at += 1
        if is_function:
            return Operation(token, (self._in_brackets(),))
        return float(token) if _NUMBER.fullmatch(token) else column_name(token)


def _crossed(terms: Iterable[Term], others: list[Term]) -> Iterator[Term]:
    return (tuple(dict.fromkeys(term + other)) for term in terms for other in others)
