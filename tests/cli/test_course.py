import json
import os
import subprocess

import jsonschema
import pytest
import tomli

from escola_tui.authoring.new_course import create_course
from escola_tui.curriculum.loader import built_in_courses, load_course
from tests.support.command import ESCOLA, SAMPLE_COURSE, escola
from tests.support.course_copy import CourseCopy
from tests.support.format_2 import varied_course
from tests.support.systems import needs_terminal

pytestmark = pytest.mark.slow


def test_the_sample_course_is_sound():
    result = escola("course", "check", SAMPLE_COURSE, "--json")
    assert (result.returncode, result.stderr) == (0, "")
    report = json.loads(result.stdout)
    assert {warning["kind"] for warning in report.pop("warnings")} == {"no_inputs"}
    assert report == {"lessons": 3, "exercises": 3, "questions": 3, "problems": []}


def test_a_course_with_faults_exits_1_and_lists_each_with_its_file_and_place(tmp_path):
    course = CourseCopy(SAMPLE_COURSE, tmp_path / "curso de ação")
    course.replace("arrays/lesson.toml", 'answer = "9"', 'answer = "7"')
    course.replace("argv/lesson.toml", "triggers", "trigers")
    as_json = escola("course", "check", course.folder, "--json", "--lesson", "arrays", env={"LANG": "C"})
    as_text = escola("course", "check", course.folder, "--lesson", "arrays", "--lang", "pt-BR")
    assert (as_json.returncode, as_text.returncode) == (1, 1)
    assert [(*problem.values(),)[:4] for problem in json.loads(as_json.stdout)["problems"]] == [
        ("lessons/argv/lesson.toml", 5, "trigers", "unknown_key"),
        ("lessons/arrays/lesson.toml", 13, "questions[second-item].answer", "wrong_answer"),
    ]
    assert f"{course.path('arrays/lesson.toml')}:13: questions[second-item].answer: a resposta é “7”" in as_text.stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["nowhere"], "no course at “nowhere”"), ([SAMPLE_COURSE, "--lesson", "arays"], "Did you mean `arrays`?")],
)
def test_what_is_no_course_or_lesson_exits_2(arguments, cause):
    result = escola("course", "check", *arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr


@needs_terminal
def test_a_terminal_shows_a_progress_bar_that_stays_out_of_the_result():
    screen, terminal = os.openpty()
    command = [*ESCOLA, "course", "check", SAMPLE_COURSE, "--json", "--lesson", "arrays"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal, env={**os.environ, "TERM": "xterm"}) as run:
        os.close(terminal)
        drawn = b""
        with pytest.raises(OSError):  # How a terminal ends on Linux; macOS gives an empty read.
            while chunk := os.read(screen, 4096):
                drawn += chunk
            raise OSError
        assert json.loads(run.stdout.read())["problems"] == []
    os.close(screen)
    assert b"Checking" in drawn


@pytest.mark.parametrize("language", ["python", "javascript"])
def test_a_new_course_is_bilingual_and_sound(tmp_path, language):
    folder = tmp_path / "turmas" / "Lógica 1"
    assert escola("course", "new", folder, "--language", language).returncode == 0
    file = load_course(folder).file
    assert (file.id, file.language, file.locales) == ("logica-1", language, ("pt-BR", "en"))
    result = escola("course", "check", folder)
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize(("language", "locale"), [("python", "pt-BR"), ("javascript", "en")])
def test_a_new_course_in_one_locale_has_nothing_of_the_other(tmp_path, language, locale):
    assert escola("course", "new", tmp_path / "one", "--language", language, "--locale", locale).returncode == 0
    assert load_course(tmp_path / "one").file.locales == (locale,)
    assert {path.name for path in tmp_path.rglob("*.md")} == {f"{locale}.md", f"example-{locale}.md"}
    result = escola("course", "check", tmp_path / "one")
    assert result.returncode == 0, result.stdout


def test_a_copy_cannot_be_cut_to_one_locale(tmp_path):
    result = escola("course", "new", tmp_path / "one", "--from", "python", "--locale", "en")
    assert result.returncode == 2 and "--locale" in result.stderr
    assert not (tmp_path / "one").exists()


def test_a_missing_entry_is_one_problem(tmp_path):
    create_course(tmp_path / "one", "python", ["en"])
    lesson = tmp_path / "one" / "lessons" / "functions" / "lesson.toml"
    lesson.write_text(lesson.read_text(encoding="utf-8").replace('entry.en = "minutes"\n', ""), encoding="utf-8")
    problems = json.loads(escola("course", "check", tmp_path / "one", "--json").stdout)["problems"]
    assert [problem["kind"] for problem in problems] == ["args_without_entry"]


def test_a_new_course_never_takes_the_id_of_a_built_in_one(tmp_path):
    assert escola("course", "new", "python", cwd=tmp_path).returncode == 0
    assert load_course(tmp_path / "python").id == "my-python"


@pytest.mark.parametrize("target", [".", "notes.txt", "notes.txt/course"])
def test_a_new_course_overwrites_nothing(tmp_path, target):
    (tmp_path / "notes.txt").write_text("mine", encoding="utf-8")
    result = escola("course", "new", tmp_path / target)
    assert result.returncode == 2 and "Traceback" not in result.stderr
    assert [(path.name, path.read_text(encoding="utf-8")) for path in tmp_path.iterdir()] == [("notes.txt", "mine")]


@pytest.mark.parametrize(
    ("name", "files"),
    [("course", "course.toml"), ("lesson", "lessons/*/lesson.toml"), ("help", "lessons/*/help.toml")],
)
def test_a_schema_accepts_real_files_and_refuses_a_misspelt_key(name, files):
    validator = jsonschema.Draft202012Validator(json.loads(escola("schema", name).stdout))
    for folder in (SAMPLE_COURSE, *built_in_courses()):
        for path in folder.glob(files):
            data = tomli.loads(path.read_text(encoding="utf-8"))
            validator.validate(data)
    assert not validator.is_valid(data | {"titel": {}})


def test_the_record_of_progress_has_a_schema():
    schema = json.loads(escola("schema", "fila-ensino").stdout)
    jsonschema.Draft202012Validator.check_schema(schema)
    assert not jsonschema.Draft202012Validator(schema).is_valid([])


def test_a_copy_of_a_course_passes_the_checker_under_a_new_id_unless_it_is_kept(tmp_path):
    original = varied_course(tmp_path).folder
    for name, options in (("Meu Curso", ()), ("edition", ("--keep-id",))):
        assert escola("course", "new", tmp_path / name, "--from", original, *options).returncode == 0
    assert [load_course(tmp_path / name).id for name in ("Meu Curso", "edition")] == ["meu-curso", "varied"]
    assert load_course(tmp_path / "Meu Curso").lessons == load_course(original).lessons
    assert escola("course", "check", tmp_path / "Meu Curso").returncode == 0
    assert escola("course", "new", tmp_path / "edition", "--from", original).returncode == 2
