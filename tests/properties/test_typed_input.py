"""Whatever a teacher or a student types gives a value or a sentence, and what Escola writes of it reads back."""

from datetime import date
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from escola_tui.authoring import own_exercise
from escola_tui.authoring.exercise_form import empty_starter, functions_in
from escola_tui.base.file_names import is_reserved, portable
from escola_tui.base.text import clean
from escola_tui.base.translator import LOCALES, Translator
from escola_tui.base.typed_numbers import daily_cap
from escola_tui.classroom.shared.codes import code_from, mailbox_of, read_code
from escola_tui.classroom.shared.folder import chosen_folder, stored_folder
from escola_tui.classroom.teacher import lookup, typed_values
from escola_tui.curriculum.files import Exercise
from escola_tui.school.core import commands
from escola_tui.school.planning.commented_lines import follow
from escola_tui.school.rules.puzzles import arranged
from escola_tui.school.stored import directives as d
from escola_tui.school.stored.puzzle import Puzzle
from escola_tui.storage.fact_log import LogEntry
from escola_tui.ui.teacher.own_files import file_name
from escola_tui.usb.layout import PROGRESS_FILE
from escola_tui.usb.progress import chosen_place
from tests.support.any_input import SAYS, result_or_sentence, texts_of
from tests.support.exams import ClassMember, start_exam
from tests.support.scripted_student import make_course

TYPED = texts_of(
    *"0159.,:/%+- ", "12", "2030", "..", "off", "²", "٣", "\x1c", "\xa0", "arrays", "aux", "~", "s3://", '"'
)
OF_A_TEXT = [
    *(typed_values.grade_maximum, typed_values.note_text, typed_values.contact_text, typed_values.number),
    *(typed_values.scale, typed_values.grade, typed_values.percentage, typed_values.minutes, typed_values.weights),
    *(typed_values.line_number, typed_values.file_to_write, lookup.record_name, daily_cap, chosen_folder, read_code),
]


@given(TYPED)
@example("\x1c5")
@example("a\0b")
@example("~\0")
def test_any_text_in_any_field_gives_a_value_or_a_sentence(sample, typed):
    for read in OF_A_TEXT:
        result_or_sentence(read, typed)
    for say in SAYS:
        result_or_sentence(typed_values.due_date, typed, say)
        result_or_sentence(typed_values.due_date, typed, say, date(2030, 12, 10))
    for find in (lookup.lesson_called, lookup.lessons_called, lookup.exercise_called):
        result_or_sentence(find, sample, typed)
    assert not is_reserved(portable(typed)) and not is_reserved(file_name(typed))


@given(st.integers(0, 100 * typed_values.MAX_GRADE), st.dates(), st.integers(0, 10**12 - 1), st.sampled_from(LOCALES))
def test_a_grade_a_date_and_a_cap_read_back_as_they_are_written(hundredths, day, cap, locale):
    say = Translator(locale)
    assert typed_values.grade(typed_values.number_text(hundredths / 100, say)) == hundredths / 100
    assert typed_values.due_date(day.isoformat(), say) == day
    assert typed_values.due_date(f"{day.day}/{day.month}/{day.year:04}", Translator("pt-BR")) == day
    assert daily_cap(str(cap)) == daily_cap(f"{cap:,}") == daily_cap(f"{cap:,}".replace(",", ".")) == cap


@given(st.binary(min_size=16, max_size=16), st.sampled_from(["", " ", "–", " - "]), TYPED)
def test_a_sign_in_code_reads_back_however_it_is_copied_and_any_other_opens_some_mailbox(secret, dash, other):
    code = code_from(secret)
    assert read_code(code.lower().replace("-", dash).replace("0", "o").replace("1", "l")) == code
    if found := result_or_sentence(read_code, (other + code.replace("-", ""))[:16]):
        assert read_code(found) == found and mailbox_of(found)


@given(st.sampled_from(["s3://", "S3:/", "s3:///"]), texts_of("escola", "/", "1º A", ".", "..", "-", " ", "\n", "?"))
def test_an_s3_address_is_stored_as_it_reads_back(scheme, rest):
    if address := result_or_sentence(chosen_folder, f"{scheme}escola{rest}"):
        assert chosen_folder(address) == stored_folder(address) == chosen_folder(Path(address)) == address
        assert ".." not in address.split("/")


@given(st.binary(max_size=20) | texts_of("usb", "PC", "#", "\r\n", '"', "/dados", "C:\\", "%A%", "$", "\0").map(clean))
@example(b"/a\0b" + b"c" * 40)
def test_any_settings_file_of_a_stick_gives_a_place_or_a_sentence(tmp_path_factory, content):
    file = tmp_path_factory.getbasetemp() / PROGRESS_FILE
    file.write_bytes(content if isinstance(content, bytes) else content.encode())
    place = result_or_sentence(chosen_place, file.parent)
    assert place in (None, "usb", "pc") or (place.is_absolute() and "\0" not in str(place))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@given(name=st.text("abçãÁ 1-", min_size=1, max_size=9).filter(lambda name: name == name.strip()))
def test_a_folder_in_a_sticks_settings_file_reads_back(tmp_path_factory, encoding, name):
    folder = tmp_path_factory.getbasetemp()
    (folder / PROGRESS_FILE).write_bytes(f"# Onde fica o progresso\r\n{folder / name}\r\n".encode(encoding))
    assert chosen_place(folder) == folder / name


@given(
    st.permutations(range(1, 6)), st.lists(st.integers(0, 3), min_size=5, max_size=5), texts_of(*"12>, ", "٣", "9" * 9)
)
def test_the_order_of_a_puzzle_reads_back_and_any_other_text_gives_its_lines_or_nothing(order, depths, other):
    puzzle = Puzzle(loose=tuple("abcde"), missing=5)
    typed = " ".join(f"{'>' * depth}{number}" for number, depth in zip(order, depths, strict=True))
    lines = [f"{puzzle.indent * depth}{'abcde'[number - 1]}" for number, depth in zip(order, depths, strict=True)]
    assert arranged(puzzle, typed).splitlines() == lines
    assert set((arranged(puzzle, other) or "").split()) <= set(puzzle.loose)


@given(texts_of("a = 1", "b", "\n", " ", "\r"), st.integers(1, 5), texts_of("a = 2", "b", "\n", " "))
def test_a_comment_follows_its_line_to_one_that_exists(old, line, new):
    assert follow(old, line, new) in (None, *range(1, new.count("\n") + 2))


@given(
    st.lists(
        st.tuples(st.sampled_from(commands.Verb), texts_of("#1", "#0", "1", "²", "a", "aux", " ", ".py")), max_size=6
    ),
    st.booleans(),
)
def test_any_argument_of_any_command_leaves_facts_that_read_back(lines, in_an_exam):
    student = ClassMember(make_course({"a": [], "b": ["a"]})).type("/skip")
    student.direct(d.CommentOnLine(id="c", serial=1, exercise="a-1", code="x", line=1, text="Why?"))
    if in_an_exam:
        student.direct(start_exam())
    for verb, argument in lines:
        student.type(clean(f"{verb.spelt(SAYS[0])} {argument}"), "/cancel")
    for fact in student.log:
        entry = LogEntry(writer="w", seq=0, clock=0, at=student.context.now, fact=fact)
        assert LogEntry.model_validate_json(entry.line()) == entry


@given(
    texts_of("f(", ")", "[", "]", "1", ",", "'", '"', "\\", ";", "1e999", "{", "}", ":", "None", "\\ud800", "#").map(
        clean
    ),
    st.sampled_from(["python", "javascript"]),
)
@example('"\\ud800"', "python")
def test_any_input_of_a_teachers_exercise_gives_a_case_that_reads_back(typed, language):
    cases = [
        result_or_sentence(own_exercise._call_case, typed, "f", language),
        *(result_or_sentence(own_exercise._program_case, typed, solution) for solution in ("argv", "input()")),
    ]
    exercise = Exercise(id="own", prompt={"en": "?"}, solution="", cases=tuple(filter(None, cases)))
    sent = d.AddExercise(id="1", serial=1, lesson="a", exercise=exercise)
    assert d.AddExercise.model_validate_json(sent.model_dump_json()) == sent
    solution = f"def f({typed}):\nfunction f({typed}) {{"
    assert all(name in empty_starter(solution, name, language) for name in functions_in(solution, language))
