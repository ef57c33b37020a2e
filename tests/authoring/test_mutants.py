import pytest

from tests.benchmarks import mutants
from tests.support.command import SAMPLE_COURSE
from tests.support.course_copy import CourseCopy
from tests.support.mutations import mutants_of

pytestmark = pytest.mark.slow


def test_python_gets_each_kind_of_mutation():
    code = "if a < 3:\n    b = a + 7\nelse:\n    b = 'a < 3'\n"
    found = mutants_of(code, "python")
    assert {(mutant.kind, mutant.after) for mutant in found} == {
        ("flipped comparison", "if a > 3:"),
        ("bound off by one", "if a <= 3:"),
        ("bound off by one", "if a < 2:"),
        ("bound off by one", "if a < 4:"),
        ("dropped branch", "if False:"),
        ("dropped branch", "elif False:"),
        ("swapped operator", "b = a - 7"),
    }
    assert all(compile(mutant.code, "mutant", "exec") for mutant in found)


def test_javascript_gets_each_kind_of_mutation():
    found = {mutant.code for mutant in mutants_of("if (a === b[0] && c) d++; else e();", "javascript")}
    assert found == {
        "if (a !== b[0] && c) d++; else e();",
        "if (a === b[1] && c) d++; else e();",
        "if (a === b[-1] && c) d++; else e();",
        "if (a === b[0] || c) d++; else e();",
        "if (a === b[0] && c) d--; else e();",
        "if (false) d++; else e();",
        "if (a === b[0] && c) d++; else if (false) e();",
    }


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.setattr(mutants, "RECORDS", tmp_path)
    return CourseCopy(SAMPLE_COURSE, tmp_path / "course")


def test_a_survivor_fails_the_proof_until_its_printed_entry_has_a_reason(course, tmp_path, capsys):
    arguments = ["--course", str(course.folder), "--lesson", "arrays"]
    original = course.read("arrays/lesson.toml")
    course.replace("arrays/lesson.toml", "lista.length - 1]", "(lista.length - 1) * 1]")
    assert mutants.main(arguments) == 1
    entry = "[[equivalent]]" + capsys.readouterr().out.partition("[[equivalent]]")[2].partition("\n\n")[0]
    assert 'mutant = "return lista[(lista.length - 1) / 1];"' in entry

    (tmp_path / "mini-node.toml").write_text(entry.replace('""', '"Times one is over one."'), encoding="utf-8")
    assert mutants.main(arguments) == 0

    course.write("arrays/lesson.toml", original)
    assert mutants.main(arguments) == 1
    assert "No longer survives" in capsys.readouterr().out
