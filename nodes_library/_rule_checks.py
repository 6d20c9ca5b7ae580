"""Rules that cannot hold.

A key's values are stood for by a few samples: one for each value that a rule names, and one for
each gap between those. Conditions joined by "and" are then a *region*, which says for each key the
samples that it allows. Whatever samples cannot tell, such as whether a text contains a word, is a
fact of its own that may be true or false. So a rule is never wrongly called impossible.
"""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any

from nodes_library._rules import (
    COMPARISONS,
    SEARCHES,
    alternatives,
    compared_value,
    has_rule,
    is_collection,
    sort_of,
    words,
)
from studio.model.kinds import (
    Part,
    Problem,
    Text,
    did_you_mean,
    either,
    is_always_set,
    only_choices,
    sentences,
)

Region = dict[Hashable, frozenset[Any]]
_BOTH = frozenset({False, True})
_MOST_REGIONS = 64
"""Past this many pieces, nothing is said of whether earlier rules hide a rule."""


def rule_problems(part: Part) -> Iterator[Problem]:
    """The problems of a node's own rule."""
    return _rules_problems(part, [part])


def ordering_problems(part: Part, has_default: bool = False) -> Iterator[Problem]:
    """The problems of routes that are tried in order."""
    yield from _rules_problems(part, list(filter(has_rule, part.routes)))
    defaults = [route for route in part.routes if not has_rule(route)]
    if len(defaults) > 1 or (defaults and has_default):
        first, last = defaults[0].label, defaults[-1]
        other = Text("the parent's node") if len(defaults) == 1 else f"“{last.label}”"
        message = Text(
            "“{first}” and {other} both leave “{name}” with no rule, so only the first "
            "is ever taken. Give one of them a rule.",
            first=first,
            other=other,
            name=part.name,
        )
        yield last.problem("dead-route", message, severity="warning", field="key")


def _rules_problems(owner: Part, rules: list[Part]) -> Iterator[Problem]:
    # An unknown key is reported with the form.
    rules = [rule for rule in rules if all(test["key"] in owner.keys for test in _tests(rule))]
    tests = [test for rule in rules for test in _tests(rule)]
    if wrong := [problem for test in tests if (problem := _value_problem(owner, test))]:
        yield from wrong
        return
    space = _Space(owner, tests)
    earlier: list[tuple[Part, Region]] = []
    for rule in rules:
        groups = alternatives(rule)
        regions = [space.region(group) for group in groups]
        if never := [g for g, r in zip(groups, regions, strict=True) if not all(r.values())]:
            message = Text(
                "“{rule}” can never hold, in a rule of “{name}”. Correct it.",
                rule=words(never[:1]),
                name=owner.name,
            )
            yield never[0][-1].problem("impossible-rule", message, field="value")
            continue
        if regions and (hiding := space.hiding(regions, earlier)):
            message = Text(
                "“{name}” never takes the route for “{rule}”, because the one for “{earlier}” "
                "is tried first. Try it earlier, or change a rule.",
                name=owner.name,
                rule=words(groups),
                earlier=words(alternatives(hiding)),
            )
            yield rule.problem("hidden-rule", message, field="key")
        if not rule["when"].strip():
            earlier += ((rule, region) for region in regions)


def _tests(rule: Part) -> list[Part]:
    return [test for group in alternatives(rule) for test in group]


def _is_number_as_text(owner: Part, test: Part) -> bool:
    value = compared_value(test)
    if not (isinstance(value, str) and re.fullmatch(r"-?\d*\.?\d+", value.strip())):
        return False
    # Choices such as 1 to 5 have the same order as texts that they have as numbers.
    choices = [str(choice) for choice in only_choices(owner, test["key"])]
    return not (choices and all(x.isdigit() and len(x) == len(value) for x in choices))


def _value_problem(owner: Part, test: Part) -> Problem | None:
    key, operator, value = test["key"], test["operator"], compared_value(test)
    if operator in COMPARISONS and value is None:
        message: str = Text(
            "A rule of “{name}” compares “{key}” with “{value}”. Give {wanted}.",
            name=owner.name,
            key=key,
            value=test["value"],
            wanted=Text("true or false") if sort_of(test) == "bool" else Text("a number"),
        )
        return test.problem("bad-rule", message, field="value")
    if operator in (">", ">=", "<", "<=") and _is_number_as_text(owner, test):
        message = Text(
            "“{key}” is text, so a rule of “{name}” would take 9 for more than 10. "
            "Make its type Number.",
            key=key,
            name=owner.name,
        )
        return test.problem("bad-rule", message, field="key")
    if is_collection(test):
        names_one, value = operator in SEARCHES, test["value"]
    else:
        names_one = operator in ("==", "!=") and bool(value)  # An unset key is empty.
    if operator in ("==", "!=") and value == "" and _is_never_empty(owner, key):
        message = Text(
            "A rule of “{name}” has no value for “{key}”. Choose one.", name=owner.name, key=key
        )
        return test.problem("bad-rule", message, severity="warning", field="value")
    choices = only_choices(owner, key) if names_one else ()
    if not choices or value in (*choices, *map(str, choices)):
        return None
    known = list(map(str, choices))
    message = Text(
        "A rule of “{name}” looks for “{value}” in “{key}”, which can only be {choices}.",
        name=owner.name,
        value=test["value"],
        key=key,
        choices=either(known),
    )
    message = sentences(message, did_you_mean(test["value"], known) or Text("Choose one."))
    return test.problem("bad-rule", message, field="value")


def _is_never_empty(owner: Part, key: str) -> bool:
    choices, whole = only_choices(owner, key), owner.keys.get(key.partition(".")[0])
    if not choices or "" in choices or not whole or re.search("None|Optional", whole.type):
        return False
    return is_always_set(owner, key)


class _Space:
    """The samples of the keys that some conditions test."""

    def __init__(self, owner: Part, tests: Iterable[Part]) -> None:
        by_key: dict[str, list[Part]] = defaultdict(list)
        for test in tests:
            by_key[test["key"]].append(test)
        self._samples: Region = {}
        self._exact: dict[str, set[Any]] = {}
        """The samples of a text that stand only for themselves, and so can be searched."""
        self._searched: dict[str, set[str]] = {}
        for key, own in by_key.items():
            named = {compared_value(test) for test in own if test["operator"] in COMPARISONS}
            choices = () if is_collection(own[0]) else only_choices(owner, key)
            self._searched[key] = {t["value"].casefold() for t in own if t["operator"] in SEARCHES}
            if samples := _samples(own[0], named, choices):
                self._samples[key] = frozenset(samples)
                self._exact[key] = samples if choices else {"", *named}

    def region(self, tests: Iterable[Part]) -> Region:
        region: Region = {}
        for test in tests:
            for subject, allowed in self._allowed(test):
                region[subject] = region.get(subject, allowed) & allowed
        return region

    def hiding(self, regions: list[Region], earlier: list[tuple[Part, Region]]) -> Part | None:
        """The earlier rule with which nothing is left of these regions, if there is one."""
        for rule, taken in earlier:
            regions = [piece for region in regions for piece in self._without(region, taken)]
            if not regions:
                return rule
            if len(regions) > _MOST_REGIONS:
                break
        return None

    def _without(self, region: Region, taken: Region) -> Iterator[Region]:
        own = {each: region.get(each, self._samples.get(each, _BOTH)) for each in taken}
        if not all(own[subject] & allowed for subject, allowed in taken.items()):
            yield region
            return
        for subject, allowed in taken.items():
            if rest := own[subject] - allowed:
                yield {**region, subject: rest}
            region = {**region, subject: own[subject] & allowed}

    def _allowed(self, test: Part) -> Iterator[tuple[Hashable, frozenset[Any]]]:
        key, operator, value = test["key"], test["operator"], compared_value(test)
        samples = self._samples.get(key)
        is_positive = operator not in ("!=", "lacks", "false")
        if samples and operator in COMPARISONS:
            yield key, frozenset(x for x in samples if COMPARISONS[operator](x, value))
        elif samples and operator not in SEARCHES:
            yield key, frozenset(x for x in samples if bool(x) == is_positive)
        elif samples and sort_of(test) == "str":
            word, exact = test["value"].casefold(), self._exact[key]
            fitting = {x for x in exact if (word in x.casefold()) == is_positive}
            yield key, samples - exact | fitting
            # A text that has a word has its parts, and one that lacks it lacks what holds it.
            for other in self._searched[key]:
                if other in word if is_positive else word in other:
                    yield (key, other), frozenset({is_positive})
        else:
            question = {"!=": "==", "lacks": "contains", "false": "true"}.get(operator, operator)
            asked = "" if question == "true" else test["value"]
            yield (key, question, asked), frozenset({is_positive})


def _samples(test: Part, named: set[Any], choices: Sequence[Any]) -> set[Any]:
    """Values that tell apart all comparisons with `named`; none for a type that is not known."""
    sort = sort_of(test)
    if sort == "bool":
        return {False, True}
    if sort == "str":
        return {"", *(choices or (text + end for text in ("", *named) for end in ("", "\0")))}
    if sort == "float":
        return {x for n in (0, *named) for x in (n, *_beside(n))}
    if sort not in ("int", "list", "dict"):
        return set()
    whole = {math.floor(number) + step for number in (0, *named) for step in (-1, 0, 1)}
    if sort != "int":
        return {length for length in whole if length >= 0}
    return {0, *(choices or whole)}


def _beside(number: float) -> Iterable[float]:
    if abs(number) >= 2**53 and isinstance(number, int):  # It may be too large for a float.
        return number - 1, number + 1
    return math.nextafter(number, -math.inf), math.nextafter(number, math.inf)
