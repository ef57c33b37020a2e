import json

import pytest

from tests.support.command import escola
from tests.support.diagnosing import SUM_TO

pytestmark = pytest.mark.slow

EXERCISE = SUM_TO.model_dump(mode="json", exclude_unset=True)
ROW = {"id": "a", "exercise": EXERCISE, "code": SUM_TO.solution.replace("n + 1", "n")}


def diagnosed(*rows, options=()):
    done = escola("diagnose", "--batch", "-", *options, stdin="\n".join(map(json.dumps, rows)))
    return done, [json.loads(line) for line in done.stdout.splitlines()]


def test_each_row_gets_its_repair_and_a_bad_row_is_reported():
    done, answers = diagnosed(ROW, {"id": "b", "exercise": EXERCISE}, ROW | {"id": "c", "code": SUM_TO.solution})
    assert answers == [
        {"id": "a", "repair": SUM_TO.solution, "lines": [3]},
        {"id": "c", "repair": SUM_TO.solution, "lines": []},
    ]
    assert done.returncode == 2
    assert "code" in done.stderr


def test_explain_adds_what_the_student_would_read_in_the_rows_language():
    _, [answer] = diagnosed(ROW | {"lang": "pt-BR"}, options=["--explain"])
    assert answer["kind"] == "loop"
    assert answer["text"].startswith("Olhe o laço da linha 3")
