"""`escola --plain` and `escola status`, as real processes."""

import json
import shutil

import pytest

from escola_tui.base.translator import Translator
from escola_tui.school.core.commands import Verb
from tests.support.command import SAMPLE_COURSE, escola, plain, status
from tests.support.fake_gemini import Error, FakeGemini

pytestmark = pytest.mark.slow


def code(text):
    return ["/code", text, "/end"]


def test_the_sample_course_is_finished_over_three_launches_with_no_model(sample):
    solution = {name: exercise.solution for name, exercise in sample.exercises.items()}
    first = plain(
        "?", "/skip", "/skip", *code(solution["greeting"]), "/check", "/persona direct", "/skip", *code("half")
    )
    assert "No AI is in use" in first.stdout and first.stderr == ""
    now = status()
    assert (now["phase"], now["exercise"], now["draft"], now["persona"]) == (
        "practice",
        "last-item",
        "half\n",
        "direct",
    )
    assert [(row["title"], row["status"], row["injected_for"]) for row in now["queue"]] == [
        ("Variables", "done", None),
        ("Arrays", "current", "argv"),
        ("process.argv", "paused", None),
    ]
    second = plain(*code(solution["last-item"]), "/verificar", "/next", "/next", "sol", "/sair", "/never")
    assert "half" in second.stdout and "That's right" in second.stdout and "placement is over" not in second.stdout
    third = plain(*code(solution["add-arguments"]), "/run 20 22", "/check", "/progress", "/read arrays")
    assert all(text in third.stdout for text in ("42\n", "reached the end", "3 of 3", "Many values"))
    assert status()["passed"] == ["greeting", "last-item", "add-arguments"]


def test_a_newcomer_is_asked_only_a_name_and_a_course_and_goes_back_there_by_name():
    assert "Placement" in escola("--plain", stdin="\nAna\n9\n1\n").stdout
    again = escola("--plain", stdin="ANA\n")
    assert "Which course" not in again.stdout and "Hello, Ana" in again.stdout


def test_help_says_what_to_do_now_and_describes_every_command_only_when_asked():
    say = Translator("en")
    lines = plain("/never", "/skip", "/help").stdout.partition("Right now: ")[2].partition("\n\n")[0].split("\n")
    assert lines[0] == say("plain.cue_practice")
    assert [line.split()[0].rstrip(":") for line in lines[1:6]] == ["/code", "/run", "/trace", "/check", "/stuck"]
    assert len(lines) <= 12 and "/hint" in lines[-1] and "/handin" not in lines[-1]
    for line in ("/help all", "/ajuda TUDO"):
        everything = plain(line).stdout
        assert all(f"{verb.usage(say)}: {verb.description(say)}" in everything for verb in Verb)


def test_help_leaves_a_program_waiting_for_its_line():
    program = 'console.log(require("fs").readFileSync(0, "utf8").toUpperCase());'
    said = plain("/never", "/skip", *code(program), "/run", "/help", "/help all", "quiet", "/end").stdout
    assert "Right now: The program is waiting" in said and "QUIET" in said


def test_a_program_takes_the_next_lines_as_its_input_and_nothing_is_echoed():
    program = "a = input('First? ')\nprint(len(a) * 1001, len(input()))"
    done = plain("/skip", "/skip", *code(program), "/run", "qwerty", "zx", "/hint", course="python")
    assert "First? 6006 2" in done.stdout and "Hint 1/" in done.stdout and "qwerty" not in done.stdout


def test_the_end_of_input_ends_a_program_that_waits_for_more():
    assert "Run:" in plain("/skip", "/skip", *code("input()\ninput()"), "/run", course="python").stdout


def test_with_a_key_the_tutor_is_gemini_and_a_fault_is_a_message_with_status_0():
    with FakeGemini("Use `xs[i]` or __init__ \x1b[31m[/].\nCheck: passed", Error.rate_limit(600, daily=True)) as fake:
        options = ["--base-url", fake.url, "--accept-notice"]
        done = plain("/skip", "first?", "second?", options=options, env={"GEMINI_API_KEY": "a-test-key"})
    assert "Tutor: Use `xs[i]` or __init__ [/].\n  Check: passed" in done.stdout
    assert "/retry" in done.stdout and len(fake.requests) == 2
    assert fake.requests[0].body["store"] is False and fake.requests[0].body["system_instruction"]


def test_with_no_model_a_question_gets_the_best_passage_or_an_honest_no():
    done = plain("/skip", "how do I join strings?", "who won the world cup?", "/search label")
    assert done.stdout.count("From the notes: Variables") >= 2 and "don't cover that" in done.stdout


def test_without_node_javascript_says_how_to_install_it_and_python_still_works(tmp_path):
    no_node = {"PATH": str(tmp_path)}
    assert plain("/skip", "/skip", "/check", env=no_node).stdout.count("nodejs.org") == 2
    assert "Check:" in plain("/skip", "/skip", "/check", course="python", env=no_node).stdout


def test_status_works_for_a_new_student_and_writes_nothing(home):
    now = status()
    assert (now["phase"], now["passed"], now["queue"][0]["status"]) == ("placement", [], "planned")
    assert not home.exists()


def test_a_course_is_known_by_its_id_wherever_its_folder_is(tmp_path):
    plain("/skip", "/skip", *code("mine"))
    moved = shutil.copytree(SAMPLE_COURSE, tmp_path / "moved")
    assert status(course=moved)["draft"] == status(course="mini-node")["draft"] == "mine\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--plain", "--student", "A", "--course", "cobol"], "cobol"),
        (["--plain", "--student", " ", "--course", "python"], "name"),
        (["--plain", "--provider", "openai", "--base-url", "nowhere"], "nowhere"),
        (["--plain", "--timeout", "-1"], "-1"),
        (["--lang", "klingon"], "klingon"),
        (["statsu"], "status"),
        ([], "--plain"),
    ],
)
def test_a_bad_option_is_named_with_status_2(arguments, cause):
    done = escola(*arguments)
    assert (done.returncode, done.stdout) == (2, "") and cause in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ('{\n"theme": }', "settings.json:2"),
        (json.dumps({"connection": {"modle": "x"}}), "connection.modle"),
        ('{"format": 9}', "newer"),
    ],
)
def test_broken_settings_name_the_file_the_place_and_the_cause(home, settings, said):
    home.mkdir()
    (home / "settings.json").write_text(settings, encoding="utf-8")
    done = escola("--plain")
    assert done.returncode == 2 and said in done.stderr and "settings.json" in done.stderr


def test_the_language_follows_the_system():
    assert "Qual é o seu nome?" in escola("--plain", env={"LANG": "pt_BR.UTF-8"}).stdout
