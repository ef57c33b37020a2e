from datetime import date

from escola_tui.school.core import inputs as i
from escola_tui.school.core.effects import AskTutor, SearchNotes
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.directives import Assign, Excuse, Note, SwitchAi
from tests.support.scripted_student import ScriptedStudent, make_course

CHAIN = {"a": [], "b": ["a"], "c": ["b"], "d": ["c"], "e": ["d"], "f": ["e"]}


def test_arrays_is_injected_before_argv_which_is_paused_and_then_resumed(sample):
    student = ScriptedStudent(sample).type("/skip").finish_lesson()
    assert student.roadmap == [("variables", "done", None), ("arrays", "current", "argv"), ("argv", "paused", None)]
    assert student.finish_lesson().roadmap[1:] == [("arrays", "done", "argv"), ("argv", "current", None)]


def test_goto_puts_missing_prerequisites_first_in_dependency_order():
    course = make_course({"a": [], "x": [], "left": ["a"], "right": ["a"], "top": ["right", "left"]}, ["x", "top"])
    student = ScriptedStudent(course).type("/skip", "/skip").send(i.Edited("x-1", "mine")).type("/goto TOP")
    assert [lesson for lesson, *_ in student.roadmap] == ["a", "right", "left", "top", "x"]
    assert student.roadmap[-2:] == [("top", "paused", None), ("x", "paused", None)]
    for _ in range(4):
        student.finish_lesson()
    assert (student.state.exercise, student.state.work_on("x-1").draft) == ("x-1", "mine")


def test_a_reply_that_teaches_a_near_lesson_early_is_held_back_and_moves_it_up_once():
    course = make_course({"a": [], "x": [], "b": ["a"], "c": ["b"]})
    student = ScriptedStudent(course, model=True).type("/skip", "how?").reply("Use `c()`.", code="c()")
    assert "Use" not in student.heard and "“B” comes first" in student.heard
    assert student.roadmap == [
        ("a", "current", None),
        ("b", "planned", "c"),
        ("c", "planned", None),
        ("x", "planned", None),
    ]
    student.type("but how?").reply("Use `c()`.", code="c()")
    assert [job.request.rewrite for job in student.asked(AskTutor)] == ["too_early"]
    assert len(student.facts(f.Injected)) == 1


def test_a_far_lesson_gets_the_reply_rewritten_and_the_plan_stays():
    student = ScriptedStudent(make_course(CHAIN), model=True).type("/skip", "how?")
    before = student.roadmap
    assert student.reply("Use `f()`.", code="f()").asked(AskTutor)
    assert student.roadmap == before


def test_a_trigger_in_the_students_own_code_or_inside_a_word_holds_nothing_back():
    student = ScriptedStudent(make_course(CHAIN), model=True).type("/skip", "/skip").send(i.Edited("a-1", "c()"))
    assert "Look" in student.type("why?").reply("Look at it.", code="c()").heard
    assert "Look" in student.type("why?").reply("Look at it.", code="read()").heard


def test_a_gap_tag_opens_a_short_detour_once_with_something_new_and_the_draft_waits():
    gap = "Let's look back.\n[ESTADO_ESCOLA: LACUNA=a]"
    student = (
        ScriptedStudent(make_course(CHAIN), model=True).type("/skip").finish_lesson().finish_lesson().type("/skip")
    )
    student.send(i.Edited("c-1", "mine")).type("lost").reply(gap)
    assert student.roadmap[1:3] == [("a", "current", "c"), ("c", "paused", None)]
    assert "What does this code print?" in student.heard and "Step one" not in student.heard
    assert student.type("7", "/next").state.exercise == "a-review"
    student.check().type("/next")
    assert (student.state.exercise, student.state.work_on("c-1").draft) == ("c-1", "mine")
    assert student.type("lost").reply(gap).refusals == ["already_revisited"]


def test_a_repeated_mistake_reopens_its_prerequisite_where_only_new_evidence_counts(sample):
    student = ScriptedStudent(sample).type("/skip").finish_lesson().type("/skip").send(i.Edited("last-item", "solved"))
    student.finish_lesson().type("/skip").check(False, mistake=0)
    assert student.state.lesson == "argv" and "At which index" in student.heard
    student.check(False, mistake=0).type("/skip", "/next")
    assert student.state.lesson == "arrays"
    assert student.context.draft(student.state, "last-item") == "function ultimo(lista) {\n}\n"
    assert student.state.work_on("last-item").passed
    assert student.check().check(False, mistake=0).check(False, mistake=0).state.lesson == "argv"


def test_a_mistake_with_no_gap_sends_nobody_back(sample):
    student = ScriptedStudent(sample).type("/skip").finish_lesson().finish_lesson().type("/skip")
    assert student.check(False, mistake=1).check(False, mistake=1).state.lesson == "argv"


def test_an_assignment_goes_through_the_same_queue_and_only_once():
    assignment = i.Directed(Assign(id="1", serial=1, lesson="c", due=date(2030, 4, 1)))
    student = ScriptedStudent(make_course(CHAIN)).type("/skip").send(assignment)
    assert student.roadmap[:3] == [("a", "current", "c"), ("b", "planned", "c"), ("c", "paused", None)]
    assert "2030-04-01" in student.heard and not student.send(assignment).heard


def test_an_excused_exercise_is_not_passed_and_the_lesson_can_end():
    student = ScriptedStudent(make_course(CHAIN)).type("/skip", "/skip").check()
    student.send(i.Directed(Excuse(id="1", serial=1, exercise="a-2")))
    assert student.state.lesson == "b" and not student.state.work_on("a-2").passed


def test_the_teachers_last_word_on_the_ai_wins_in_any_order():
    student = ScriptedStudent(make_course(CHAIN), model=True).type("/skip")
    student.send(i.Directed(SwitchAi(id="2", serial=2, on=False))).send(i.Directed(SwitchAi(id="1", serial=1, on=True)))
    assert student.type("banana bread").asked(SearchNotes)


def test_a_note_lowers_the_raised_hand_and_neither_enters_the_models_context():
    student = ScriptedStudent(make_course(CHAIN), model=True, in_class=True).type("/teacher help me")
    assert student.state.hand == "help me"
    student.send(i.Directed(Note(id="1", serial=1, text="Coming.")))
    assert "Coming." in student.heard and student.state.hand is None and student.state.context == ()


def test_a_removed_lesson_strands_nobody_and_is_as_it_was_if_it_comes_back():
    whole = make_course({"a": [], "b": ["a"], "c": ["a"]})
    student = ScriptedStudent(whole).type("/skip").finish_lesson().type("/skip").send(i.Edited("b-1", "mine"))
    student.come_back(course=make_course({"a": [], "c": ["a"]}))
    assert student.roadmap == [("a", "done", None), ("c", "current", None)]
    student.come_back(course=whole).finish_lesson()
    assert (student.state.exercise, student.state.work_on("b-1").draft) == ("b-1", "mine")


def test_a_new_prerequisite_is_injected_and_a_new_lesson_reopens_a_finished_course():
    student = ScriptedStudent(make_course({"a": [], "b": ["a"]})).type("/skip").finish_lesson()
    student.come_back(course=make_course({"new": [], "b": ["a", "new"], "a": []}))
    assert student.roadmap == [("a", "done", None), ("new", "current", "b"), ("b", "paused", None)]
    assert student.finish_lesson().finish_lesson().state.phase == "finished"
    assert student.come_back(course=make_course({"a": [], "b": [], "z": []})).state.lesson == "z"


def test_an_exercise_keeps_its_locale_once_it_has_a_draft(sample):
    student = ScriptedStudent(sample, locale="pt-BR").type("/skip", "/skip").send(i.Edited("greeting", "meu"))
    student.come_back(say=ScriptedStudent(sample).context.say)
    assert student.context.task(student.state, "greeting").prompt.startswith("Usando")
    assert "returns" in student.context.task(student.state, "last-item").prompt


def test_assignments_queue_by_their_due_dates():
    student = ScriptedStudent(make_course({name: [] for name in "abcd"})).type("/skip")
    for serial, (lesson, day) in enumerate([("b", 10), ("c", 28), ("d", 5)]):
        student.send(i.Directed(Assign(id=lesson, serial=serial, lesson=lesson, due=date(2030, 4, day))))
    assert [lesson for lesson, *_ in student.roadmap] == ["d", "b", "c", "a"]


def test_a_detour_never_asks_for_an_excused_exercise():
    student = ScriptedStudent(make_course(CHAIN)).type("/skip", "/skip")
    for name in ("a-review", "a-1", "a-2"):
        student.send(i.Directed(Excuse(id=name, serial=1, exercise=name)))
    assert student.type("/skip").check(False, mistake=0).check(False, mistake=0).state.lesson == "a"
    assert student.type("7").state.exercise == "b-1"


def test_a_placed_lesson_assigned_during_its_refresher_is_still_taught_whole():
    student = ScriptedStudent(make_course({"a": [], "b": ["a"]}))
    while student.state.phase == "placement":
        student.type("7")
    student.type("/goto b", "/skip").check(False, mistake=0).check(False, mistake=0)
    student.send(i.Directed(Assign(id="1", serial=1, lesson="a"))).type("7").check()
    assert student.state.lesson == "a" and "Step one of a" in student.heard
