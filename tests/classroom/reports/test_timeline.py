from escola_tui.base.translator import Translator
from escola_tui.classroom.reports.timeline import timeline_of
from escola_tui.school.stored import class_facts as c
from escola_tui.school.stored.directives import CommentOnLine
from tests.support.lab import draft

EN = Translator("en")


def events(lab, name):
    lab.room.collect()
    return timeline_of(lab.room.course, lab.room.entries(lab.student(name).key), EN)


def test_a_paste_a_comment_and_its_answer_are_told_and_the_answer_waits_for_the_teacher(lab):
    ana, key = lab.sit("Ana"), lab.student("Ana").key
    ana.send(c.Pasted(exercise="greeting", lines=9, characters=300), draft("one\ntwo\n"))
    lab.room.collect()
    lab.room.coursework.comment(key, "greeting", 2, "Why?")
    (comment,) = ana.received(CommentOnLine)
    ana.obey()
    ana.send(c.CommentAnswered(comment=comment.id, exercise="greeting", text="Because."))
    pasted, _, answer = events(lab, "Ana")[-3:]
    assert pasted.headline == "Pasted 9 lines into “Variables (1)”"
    assert (answer.code, answer.line, [text for _, text in answer.quotes]) == ("one\ntwo\n", 2, ["Why?", "Because."])
    assert (lab.summary("Ana").notices(EN), lab.summary("Ana").tally.pastes) == (["answered your comment"], 1)
    lab.room.notes.send("Good.", [key])
    (thread,) = (summary := lab.summary("Ana")).comments
    assert (summary.notices(EN), thread.is_received, thread.answers[0].text) == ([], True, "Because.")


def test_an_exam_shows_in_the_list_while_it_lasts_and_in_the_timeline(lab):
    lab.room.exams.create("Prova", ["last-item"], 30)
    lab.room.exams.start("Prova")
    lab.sit("Ana").answer(last_item="one")
    lab.sit("Ana", "other").answer(seat="b", last_item="two")
    assert lab.summary("Ana").reason(EN) == "in the exam Prova"
    assert [event.headline for event in events(lab, "Ana")][-2:] == [
        "Entered the exam “Prova”",
        "Went on with the exam “Prova” at another computer",
    ]
    lab.room.exams.close("Prova")
    assert lab.summary("Ana").exam is None
