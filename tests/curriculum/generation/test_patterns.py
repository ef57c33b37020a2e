import hashlib
import json
import re

import pytest

from escola_tui.base.translator import LOCALES, Translator
from escola_tui.curriculum.generation.choices import ChoiceSequence
from escola_tui.curriculum.generation.inputs import COUNT, identity, inputs_of, simpler_inputs
from escola_tui.curriculum.generation.patterns import BadPattern, parse_value
from escola_tui.curriculum.generation.sampler import PatternSampler
from escola_tui.curriculum.task import Task


def values(pattern, count=200, language="python", locale="en"):
    samplers = (PatternSampler(ChoiceSequence(str(seed)), language, locale) for seed in range(count))
    return [sampler.sample(parse_value(pattern)) for sampler in samplers]


def task(language="python", **patterns):
    cases = [{"args": [1], "expected": 1}]
    return Task(id="t", language=language, entry="f", cases=cases, generators=[patterns], locale="en")


@pytest.mark.parametrize(
    ("pattern", "every"),
    [
        ("-2..3", {-2, -1, 0, 1, 2, 3}),
        ("-3..-2 | 7", {-3, -2, 7}),
        ("0.8..1.1", {0.8, 0.9, 1, 1.1}),
        ("step(1..8, 3)", {1, 4, 7}),
        ("step(0..1, 0.25)", {0, 0.25, 0.5, 0.75, 1}),
        ("'a{{1..2}}\\n' | \"it's\" | null", {"a1\n", "a2\n", "it's", None}),
        ("text('ab', 1..2)", {"a", "b", "aa", "ab", "ba", "bb"}),
        ("join(sorted(distinct(1..3, 2)), '-')", {"1-2", "1-3", "2-3"}),
        ("pad(9..10, 2)", {"09", "10"}),
        ("json(each([1, *[2]], {n: it, 'a b': true}))", {'[{"n":1,"a b":true},{"n":2,"a b":true}]'}),
        ("upper(pick({a: 1, b: 2})) | at([5, 6], 1) | len(dict(1..9, 0, 3))", {"A", "B", 6, 3}),
    ],
)
def test_a_pattern_makes_all_of_its_values_and_no_others(pattern, every):
    assert set(values(pattern)) == every


def test_holes_in_code_are_literals_of_the_language():
    pattern = "`f({{[true, null, 'a\"b', `g()`]}})`"
    assert values(pattern, 1) == ['f([True, None, "a\\"b", g()])']
    assert values(pattern, 1, "javascript") == ['f([true, null, "a\\"b", g()])']


def test_words_are_plain_and_in_the_readers_language():
    english, portuguese = (set(values("word", locale=locale)) for locale in ("en", "pt-BR"))
    assert "sun" in english and "sol" in portuguese
    assert all(re.fullmatch("[a-z]+", word) for word in english | portuguese)


@pytest.mark.parametrize(
    ("pattern", "key"),
    [
        ("1 + 2", "unexpected"),
        ("__import__('os').getcwd()", "unexpected"),
        ("list(1..3", "unfinished"),
        ("'open", "unfinished"),
        ("lits(1)", "unknown_meant"),
        ("zzz", "unknown"),
        ("'a'..'z'", "misused"),
        ("sorted([1, 'a'])", "misused"),
        ("step(1..9, 0)", "misused"),
        ("word(3)", "misused"),
        ("list(list(list(1, 999), 999), 999)", "too_large"),
        ("list(1, 999999999999)", "too_large"),
        ("[" * 500, "too_large"),
    ],
)
def test_a_bad_pattern_is_refused_with_its_cause(pattern, key):
    with pytest.raises(BadPattern) as caught:
        values(pattern, 1)
    assert caught.value.key == f"course.pattern_{key}"
    assert all(caught.value.sentence(Translator(locale)) for locale in LOCALES)


def test_each_key_fills_its_part_of_a_case():
    made = task(let="n = 2..2", argv="n, 'a b'", stdin="*[n, 'x'], [1, 2]", files="{'a': [n], 'b': 'c', 'd': null}")
    [only] = inputs_of(made, 0)
    assert (only.case.argv, only.case.stdin) == (("2", "a b"), "2\nx\n1 2\n")
    assert only.case.files == {"a": "2\n", "b": "c"}


def test_inputs_differ_from_each_other_and_from_the_authored_cases():
    assert sorted(each.case.args for each in inputs_of(task(args="0..3"), 0)) == [[0], [2], [3]]
    assert len(inputs_of(task(args="0..999"), 0)) == COUNT


def test_a_seed_makes_the_same_inputs_everywhere():
    """Seeds are recorded, so this digest may never change."""
    made = task(args="list(-9..9), 0.0..5.0, word | name | city, dict(text('abc', 2), step(0..50, 5))")
    found = [[identity(each.case) for each in inputs_of(made, seed)] for seed in (0, 1, 2**40)]
    assert found[0] != found[1]
    assert hashlib.sha256(json.dumps(found).encode()).hexdigest()[:16] == "ab43597d632627e8"


def test_simpler_inputs_stay_inside_the_patterns():
    made = task(let="total = 5..20", args="3..total, total, distinct(1..9, 2..4)")
    simpler = [each.case.args for given in inputs_of(made, 0) for each in simpler_inputs(made, given)]
    assert len(simpler) > COUNT
    for done, total, items in simpler:
        assert 3 <= done <= total and 5 <= total <= 20 and 2 <= len(set(items)) == len(items) <= 4
