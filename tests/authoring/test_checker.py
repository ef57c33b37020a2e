"""Each kind of fault is planted in a sound course, and must be the only thing reported."""

import pytest

from escola_tui.authoring import run_cache
from escola_tui.authoring.checker import check_course
from escola_tui.base.translator import LOCALES, Translator
from tests.support.course_copy import CourseCopy

pytestmark = pytest.mark.slow

COURSE = """\
format = 1
id = "planted"
language = "python"
locales = ["pt-BR", "en"]
title = { pt-BR = "Curso", en = "Course" }
roadmap = ["sums", "double", "loops"]
"""
DOUBLE = """\
title = { pt-BR = "Dobro", en = "Double" }
requires = ["sums"]
teaches = ["function", "return"]
analogy = { pt-BR = "Um espelho.", en = "A mirror." }

[[questions]]
id = "sum"
code = "print(1 + 2)"
answer = "3"
why = { pt-BR = "Some.", en = "Add up." }

[[exercises]]
id = "odd"
entry = "odd"
prompt = { pt-BR = "Devolva o ímpar de número n.", en = "Return odd number n." }
hints.pt-BR = ["Pense.", "De novo."]
hints.en = ["Think.", "Again."]
starter = "def odd(n):\\n    pass"
solution = "def odd(n):\\n    return n * 2 - 1"
cases = [{ args = [1], expected = 1 }, { args = [5], expected = 9 }]

[[exercises.mistakes]]
code = "def odd(n): return n * 2"
message = { pt-BR = "Deu par.", en = "That is even." }
"""
TOML, PAGE = "double/lesson.toml", "double/en.md"
SOLUTION = "```python\ndef nth(k):\n    return k * 2 - 1\n```"
IN_TOML = SOLUTION.replace("\n", "\\n")
MISTAKE = "def odd(n): return n * 2"


@pytest.fixture
def course(tmp_path):
    (tmp_path / "empty" / "lessons").mkdir(parents=True)
    course = CourseCopy(tmp_path / "empty", tmp_path / "course")
    course.write("course.toml", COURSE)
    course.write(TOML, DOUBLE)
    for name, teaches in {"sums": ["print()", "arithmetic", "input()", "import", "sys.argv"], "loops": ["for"]}.items():
        course.write(f"{name}/lesson.toml", f'title = {{ pt-BR = "T", en = "T" }}\nteaches = {teaches}\n')
    for name in ("sums", "double", "loops"):
        for locale in LOCALES:
            course.write(f"{name}/{locale}.md", "## One\n\nText.\n")
    return course


def found(course, **options):
    problems = check_course(course.folder, Translator("en"), **options).problems
    assert all(problem.sentence(Translator("pt-BR")) for problem in problems)
    return [(problem.key.partition(".")[2], problem.place) for problem in problems]


def test_a_sound_course_has_no_problem_and_is_counted(course):
    report = check_course(course.folder, Translator("en"))
    assert (report.lessons, report.exercises, report.questions, report.problems) == (3, 1, 1, [])


IN_LESSON = [
    ('answer = "3"', 'answer = "4"', "wrong_answer", "questions[sum].answer"),
    ('answer = "3"', 'answer = { pt-BR = "3", en = "4" }', "wrong_answer", "questions[sum].answer.en"),
    ("print(1 + 2)", "print(1 / 0)", "question_fails", "questions[sum].code"),
    ('1 + 2)"\nanswer = "3"', '\'Why?\')"\nanswer = "Why?"', "answer_cannot_be_typed", "questions[sum].answer"),
    ("print(1 + 2)", "print(7 % 4)", "never_taught", "questions[sum].code"),
    ("expected = 9", "expected = 8", "solution_fails", "exercises[odd].solution"),
    ("expected = 9", 'expected_code = "(9"', "bad_expected_code", "exercises[odd].cases"),
    ("    pass", "    return n + n - 1", "starter_passes", "exercises[odd].starter"),
    ("    pass", "    for _ in '': pass", "taught_elsewhere", "exercises[odd].starter"),
    ("n * 2 - 1", "abs(n * 2 - 1)", "never_taught", "exercises[odd].solution"),
    ("entry =", 'must_use = ["for"]\nentry =', "solution_lacks", "exercises[odd].solution"),
    ("entry =", 'must_not_use = ["arithmetic"]\nentry =', "solution_uses", "exercises[odd].solution"),
    ("entry =", 'must_not_use = ["whlie"]\nentry =', "unknown_construct_meant", "exercises[odd].must_not_use[1]"),
    ('"return"]', '"return", "len"]', "unknown_construct_meant", "teaches[3]"),
    (MISTAKE, f"{MISTAKE} - 1", "mistake_passes", "exercises[odd].mistakes[1].code"),
    (MISTAKE, "def odd(n): n * 2 - 1", "mistake_like_starter", "exercises[odd].mistakes[1].code"),
    (', en = "A mirror."', "", "missing_locale", "analogy"),
    (', en = "That is even."', "", "missing_locale", "exercises[odd].mistakes[1].message"),
    ('en = "Double"', 'en = "Double", pt-br = "Dobro"', "unknown_locale_meant", "title.pt-br"),
    ('"Return odd number n."', '" "', "empty", "exercises[odd].prompt.en"),
    (', "Again."', "", "hints_differ", "exercises[odd].hints"),
    ("A mirror.", IN_TOML, "gives_away", "analogy.en"),
    ("Add up.", IN_TOML, "gives_away", "questions[sum].why.en"),
    ("Return odd number n.", IN_TOML, "gives_away", "exercises[odd].prompt.en"),
    ("De novo.", IN_TOML, "gives_away", "exercises[odd].hints.pt-BR[2]"),
    ("That is even.", IN_TOML, "gives_away", "exercises[odd].mistakes[1].message.en"),
]


@pytest.mark.parametrize(("old", "new", "kind", "place"), IN_LESSON, ids=[" ".join(each[2:]) for each in IN_LESSON])
def test_a_fault_in_a_lesson_is_reported_at_its_place(course, old, new, kind, place):
    course.replace(TOML, old, new)
    assert found(course) == [(kind, place)]


def test_two_mistakes_that_behave_alike_are_reported(course):
    course.append(TOML, '[[exercises.mistakes]]\ncode = "def odd(n): return n + n"\nmessage = {pt-BR = "a", en = "b"}')
    assert found(course) == [("mistake_like_another", "exercises[odd].mistakes[2].code")]


def test_a_mistake_that_behaves_differently_each_time_is_reported(course):
    course.replace(TOML, MISTAKE, "import random\\ndef odd(n): return random.SystemRandom().getrandbits(60)")
    assert found(course) == [("mistake_unrecognised", "exercises[odd].mistakes[1].code")]


def test_a_solution_spread_over_hints_is_found_at_the_hint_that_completes_it(course):
    course.replace(TOML, "Think.", "Start with `twice = n * 2`.")
    course.replace(TOML, "Again.", "Then `return twice - 1`.")
    assert found(course) == [("gives_away", "exercises[odd].hints.en[2]")]


def test_a_step_that_gives_a_solution_away_is_reported(course):
    course.append("double/pt-BR.md", "\n## Dois\n\nTexto.\n")
    course.append(PAGE, f"\n## Two\n\n{SOLUTION}\n")
    assert found(course) == [("gives_away", "## Two")]


IN_PAGE = [
    ("```python\nprint(1)\nprint(nothing)\n```", "example_fails", 3),
    ("- Listed:\n\n  ```py\n  print(1 / 0)\n  ```", "example_fails", 4),
    ("```python raises=TypeError\nprint(1 / 0)\n```", "example_fails", 2),
    ("```python raises=TypeError\nprint(1)\n```", "example_does_not_raise", 1),
    ("```python\nprint(1)\n```\n\nIt prints:\n\n```output\n2\n```", "example_output", 1),
    ("```python\nprint(1)\nfor _ in '': pass\n```", "taught_elsewhere", 3),
    ("```output\n1\n```", "stray_output", 1),
    ("```pyton\nprint(1)\n```", "fence_meant", 1),
    ("```python stdn=1\nprint(1)\n```", "fence_meant", 1),
    ('```python stdin="1\nprint(1)\n```', "fence_quotes", 1),
    ("```text\nnever closed", "unclosed_fence", 1),
]


@pytest.mark.parametrize(("markdown", "kind", "line"), IN_PAGE, ids=[each[1] for each in IN_PAGE])
def test_a_fault_in_an_example_is_reported_at_its_line(course, markdown, kind, line):
    course.write("sums/en.md", f"## One\n{markdown}\n")
    [problem] = check_course(course.folder, Translator("en"), only=["sums"]).problems
    assert (problem.key, problem.file, problem.line) == (f"authoring.{kind}", course.path("sums/en.md"), line + 1)


def test_examples_run_with_the_options_of_their_fence(course):
    fences = [
        '```python stdin="Ana\\n3" argv="a \'b c\'"\nimport sys\nprint(input("Name? "), input(), *sys.argv[1:])\n```',
        "```output\nAna 3 a b c\n```",
        "```python raises=SyntaxError\nprint(1\n```",
        "```text\nnot code\n```",
        "```java\nnot run\n```",
    ]
    course.replace("sums/lesson.toml", "'import'", "'import', 'spread', 'slice'")
    course.append("sums/en.md", "\n".join(fences))
    assert found(course, only=["sums"]) == []


def test_a_lesson_that_nothing_leads_to_is_unreachable(course):
    course.replace("course.toml", '"sums", "double", "loops"', '"double", "double"')
    assert found(course, only=["sums"]) == [("listed_twice", "roadmap[2]"), ("unreachable", "")]


def test_locales_need_the_same_number_of_steps(course):
    course.append("sums/en.md", "\n## Two\n")
    [problem] = check_course(course.folder, Translator("en"), only=["sums"]).problems
    assert (problem.key, problem.file) == ("authoring.steps_differ", course.path("sums/pt-BR.md"))


def test_a_course_that_declares_no_constructs_is_not_checked_for_their_order(course):
    for name in ("sums", "double", "loops"):
        course.replace(f"{name}/lesson.toml", "teaches =", "# teaches =")
    assert found(course, only=["sums"]) == []


def test_faults_that_stop_the_loading_do_not_hide_the_others(course):
    course.replace(TOML, "hints.pt-BR", "hint.pt-BR")
    course.replace(TOML, 'answer = "3"', "answer = 3")
    course.replace(TOML, "expected = 9", "expected = 8")
    course.replace("sums/lesson.toml", "teaches", 'requires = ["double"]\nteaches')
    course.write("loops/lesson.toml", "[")
    course.path("double/pt-BR.md").unlink()
    kinds = {kind for kind, _ in found(course)}
    assert kinds >= {"unknown_key_meant", "not_text", "solution_fails", "cycle", "bad_toml", "missing_file"}


def test_an_unreadable_prerequisite_causes_no_false_reports(course):
    course.write("sums/lesson.toml", "[")
    assert found(course) == [("bad_toml", "")]


def test_only_the_chosen_lessons_are_run(course):
    course.replace(TOML, 'answer = "3"', 'answer = "4"')
    assert found(course, only=["sums", "loops"]) == []
    assert found(course, only=["double"]) == [("wrong_answer", "questions[sum].answer")]


def test_code_that_the_locales_share_is_run_once(course, monkeypatch):
    made, execute = [], run_cache.execute
    monkeypatch.setattr(run_cache, "execute", lambda *given, **named: made.append(given) or execute(*given, **named))
    progress = []
    assert found(course, on_progress=lambda done, total: progress.append(done / total)) == []
    assert made == [("python", "print(1 + 2)")]
    assert progress == sorted(progress) and (progress[0], progress[-1]) == (0, 1)
