import json
import shutil
import unicodedata

import pytest

from tests.support.command import SAMPLE_COURSE, escola, plain
from tests.support.fake_gemini import FakeGemini
from tests.support.judging import CASES, fence, read_cases

pytestmark = pytest.mark.slow

ONE = ("judge", "--course", SAMPLE_COURSE, "--exercise")


def lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_a_batch_gets_a_line_for_each_reply_and_ignores_unknown_keys(tmp_path):
    rows = read_cases(CASES / "cases.jsonl")[::30]
    file = tmp_path / "réplicas da turma.jsonl"
    file.write_text("".join(json.dumps(row) + "\r\n" for row in rows), encoding="utf-8-sig")
    done = escola("judge", "--batch", file)
    assert done.returncode == 0
    assert [(line["id"], line["verdict"]) for line in lines(done)] == [(row["id"], row["expect"]) for row in rows]
    assert all(line["rule"] for line in lines(done))


def test_a_bad_line_is_named_and_the_rest_are_judged():
    row = read_cases(CASES / "cases.jsonl")[0]
    done = escola("judge", "--batch", "-", stdin=f"{json.dumps({'exercise': row['exercise']})}\n{json.dumps(row)}\n")
    assert done.returncode == 2
    assert ":1: reply" in done.stderr and "Traceback" not in done.stderr
    assert [line["id"] for line in lines(done)] == [row["id"]]


@pytest.mark.parametrize(
    ("reply", "status", "verdict"),
    [("Qual é o último vagão?", 0, "allow"), ("`return lista.at(-1);`", 1, "block"), ("x" * 2_000_000, 1, "block")],
    ids=["help", "solution", "flood"],
)
def test_one_reply_is_judged_from_standard_input(reply, status, verdict):
    done = escola(*ONE, "last-item", stdin=reply)
    assert (done.returncode, [(line["id"], line["verdict"]) for line in lines(done)]) == (
        status,
        [("last-item", verdict)],
    )


def test_the_exercise_is_guarded_in_every_locale(tmp_path):
    folder = shutil.copytree(SAMPLE_COURSE, tmp_path / "course")
    file = folder / "lessons" / "variables" / "lesson.toml"
    by_locale = 'cases.pt-BR = [{ stdout = "Bom dia, turma!" }]\ncases.en = [{ stdout = "Good morning!" }]\n#'
    file.write_text(file.read_text(encoding="utf-8").replace("cases = ", by_locale), encoding="utf-8")
    for text in ("Bom dia, turma!", "Good morning!"):
        assert (
            escola("judge", "--course", folder, "--exercise", "greeting", stdin=f'`console.log("{text}")`').returncode
            == 1
        )


@pytest.mark.parametrize(("text", "status"), [("[ESTADO_ESCOLA: FERRAMENTA=TESTAR]\n", 0), ("--is-tool-call", 1)])
def test_only_a_lone_allowed_tag_is_a_tool_call(text, status):
    assert escola("judge", "--is-tool-call", stdin=text).returncode == status


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((*ONE, "last-iten"), "last-item"),
        (("judge", "--exercise", "x"), "--course"),
        (("judge", "--batch", "no.jsonl"), "no.jsonl"),
    ],
)
def test_bad_input_names_its_cause(arguments, cause):
    done = escola(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr and "Traceback" not in done.stderr


def test_replay_reaches_each_verdict_of_a_log_again_and_shows_nothing_that_was_blocked(sample):
    replay = ("judge", "--course", SAMPLE_COURSE, "--replay", "Ana")
    assert (done := escola(*replay)).returncode == 2 and "Ana" in done.stderr
    solution = sample.lessons[sample.order[0]].required[0].solution
    with FakeGemini(fence(solution), "What have you tried?") as fake:
        options = ["--base-url", fake.url, "--accept-notice"]
        plain("/skip", "/skip", "tell me?", options=options, env={"GEMINI_API_KEY": "a-test-key"})
    done = escola(*replay)
    assert done.returncode == 0
    assert lines(done) == [
        {"id": 1, "verdict": "block", "rule": "runs", "same": True},
        {"id": 2, "verdict": "allow", "rule": "no_code", "same": True},
    ]


def test_a_batch_saved_with_decomposed_accents_is_judged_as_the_composed_one():
    exercise = {"language": "python", "entry": "first", "solution": "def first(s):\n    return s[0].upper()"}
    exercise["cases"] = [{"args": ["único"], "expected": "Ú"}, {"args": ["b"], "expected": "B"}]
    line = json.dumps({"id": 1, "exercise": exercise, "reply": fence(exercise["solution"])}, ensure_ascii=False)
    assert lines(escola("judge", "--batch", "-", stdin=unicodedata.normalize("NFD", line)))[0]["rule"] == "runs"
