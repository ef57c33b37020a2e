import json

import pytest

from tests.support.command import escola

pytestmark = pytest.mark.slow

EXERCISE = {"language": "python", "entry": "f", "cases": [{"args": ["é"], "expected": ["é"], "note": 1}], "level": 2}


def line(name, code="def f(x): return [x]", exercise=EXERCISE):
    return json.dumps({"id": name, "exercise": exercise, "code": code, "source": "\u2028"}, ensure_ascii=False)


def verdicts(result):
    return [(row["id"], row["passed"]) for row in map(json.loads, result.stdout.splitlines())]


def test_each_line_gets_its_verdict_under_its_own_id():
    node = line({"n": [1]}, "const f = (x) => [x]", EXERCISE | {"language": "javascript"})
    lines = [line("ação"), line(7, "def f(x): return (x,)"), line(None, "exit(0)"), node]
    result = escola("grade", "--batch", "-", stdin="\n".join(lines), env={"LANG": "C"})
    assert (result.returncode, result.stderr) == (0, "")
    assert verdicts(result) == [("ação", True), (7, False), (None, False), ({"n": [1]}, True)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_is_read_as_windows_saves_it(tmp_path, encoding):
    (path := tmp_path / "lote de hoje.jsonl").write_bytes(f"\r\n{line(1)}\r\n  \r\n{line(2)}".encode(encoding))
    result = escola("grade", "--batch", path)
    assert (result.returncode, verdicts(result)) == (0, [(1, True), (2, True)])


def test_a_bad_line_is_named_with_its_cause_and_the_others_are_graded():
    bad = ["{oops", "[1]", json.dumps({"exercise": EXERCISE}), line(0, exercise=EXERCISE | {"entry": None})]
    result = escola("grade", "--batch", "-", stdin="\n".join([line(1), *bad, line(2)]))
    assert (result.returncode, verdicts(result)) == (2, [(1, True), (2, True)])
    causes = ["JSON", "JSON object", "code", "`entry`"]
    for number, (message, cause) in enumerate(zip(result.stderr.splitlines(), causes, strict=True), 2):
        assert message.startswith(f"-:{number}: ")
        assert cause in message


def test_indented_json_gets_one_sentence_and_not_one_for_each_line():
    result = escola("grade", "--batch", "-", stdin=json.dumps([json.loads(line(1))], indent=2))
    assert (result.returncode, len(result.stderr.splitlines())) == (2, 1) and "JSON Lines" in result.stderr


def test_a_missing_file_is_a_sentence(tmp_path):
    result = escola("grade", "--batch", tmp_path / "nowhere.jsonl")
    assert result.returncode == 2
    assert "nowhere.jsonl does not exist" in result.stderr


def test_a_courses_exercise_is_checked_as_in_the_app_and_advised_on_in_the_rows_language():
    row = {"course": "python", "exercise": "minutes-in-a-week", "code": "print(10080 + 0)"}
    rows = [row | {"lang": "pt-BR"}, row | {"lang": "en"}, row | {"code": "print(7 * 24 * 60)"}]
    rows += [row | {"exercise": "minutes-in-a-wek"}, row | {"course": None}]
    result = escola("grade", "--batch", "-", stdin="\n".join(map(json.dumps, rows)))
    portuguese, english, right = map(json.loads, result.stdout.splitlines())
    assert not english["passed"] and "calculation" in english["advice"] and "conta" in portuguese["advice"]
    assert (right["passed"], right["advice"]) == (True, "")
    misspelt, courseless = result.stderr.splitlines()
    assert "minutes-in-a-week" in misspelt and "`course`" in courseless


def test_a_trial_call_that_spoils_a_case_is_named_as_in_the_app():
    code = "seen = []\ndef f(x):\n    seen.append(x)\n    return seen\nprint(f('a'))"
    graded = json.loads(escola("grade", "--batch", "-", "--lang", "en", stdin=line(1, code)).stdout)
    assert not graded["passed"] and "Line 5 uses your code before the test does" in graded["advice"]
