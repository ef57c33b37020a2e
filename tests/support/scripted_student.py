"""Drives the pure school by hand: the test plays the tutor, the Judge and the runner."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

from escola_tui.base.translator import Translator
from escola_tui.curriculum.course import Course, Lesson, Step
from escola_tui.curriculum.files import CourseFile, LessonFile
from escola_tui.school.core import inputs as i
from escola_tui.school.core import tags
from escola_tui.school.core.approved import Approved
from escola_tui.school.core.effects import Tell
from escola_tui.school.core.input_state import InputState
from escola_tui.school.core.step_context import StepContext
from escola_tui.school.machine import step
from escola_tui.school.rules import queue
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.card import Card
from escola_tui.school.stored.replay import replay
from escola_tui.school.stored.state import State
from escola_tui.study import reading
from escola_tui.tutor.personas import persona_named, personas


def make_course(requires, roadmap=None):
    """From a graph. Lesson `a` has two steps, a question, `a-1`, `a-2` and `a-review`; its trigger is `a()`."""

    def exercise(name, role, gap):
        return {
            "id": name,
            "role": role,
            "prompt": {"en": f"Do {name}."},
            "hints": {"en": [f"First hint of {name}.", f"Second hint of {name}."]},
            "starter": f"# start {name}\n",
            "solution": f"print('secret {name}')\n",
            "cases": [{"stdout": f"secret {name}\n"}],
            "mistakes": [{"code": "print('oops')", "message": {"en": "A known slip."}, "gap": gap}],
        }

    def lesson(name, needs):
        gap = needs[0] if needs else None
        roles = {f"{name}-1": "required", f"{name}-2": "required", f"{name}-review": "review"}
        file = {
            "title": {"en": name.upper()},
            "requires": needs,
            "analogy": {"en": f"{name.upper()} is like a box."},
            "triggers": [f"{name}()"],
            "questions": [{"id": "q", "code": "print(7)", "answer": "7"}],
            "exercises": [exercise(id_, role, gap) for id_, role in roles.items()],
        }
        steps = (Step("One", f"Step one of {name}."), Step("Two", f"Step two of {name}."))
        return Lesson(name, LessonFile.model_validate(file), {"en": steps})

    file = CourseFile(
        format=1, id="made", language="python", locales=("en",), title={"en": "Made"}, roadmap=roadmap or list(requires)
    )
    return Course(Path("made"), file, {name: lesson(name, needs) for name, needs in requires.items()})


class ScriptedStudent:
    def __init__(self, course, *, model=False, locale="en", **context):
        say = Translator(locale)
        self.context = StepContext(
            course,
            say,
            datetime(2030, 3, 4, 9, tzinfo=UTC),
            has_model=model,
            personas=partial(personas, course, say),
            persona_named=partial(persona_named, course=course),
            understand=partial(reading.understand, course, locale),
            is_distress=reading.is_distress,
            **context,
        )
        self.state, self.input_state, self.log, self.effects = State(), InputState(), [], ()
        self.send(i.Opened())

    def send(self, event):
        decision = step(self.context, self.state, self.input_state, event)
        self.state, self.input_state, self.effects = (
            replay(decision.facts, self.state),
            decision.input_state,
            decision.effects,
        )
        self.log += decision.facts
        return self

    def type(self, *lines):
        for line in lines:
            self.send(i.Typed(line))
        return self

    def reply(self, text, code="", ticket=None):
        parsed = tags.parse(text)
        approved = Approved(parsed.prose, code, parsed.tags, parsed.strays)
        judged = f.Judged(verdict="allow", rule="test", reply=text)
        return self.send(i.Replied(self.input_state.ticket if ticket is None else ticket, judged, approved, tokens=10))

    def blocked(self, text="the solution"):
        return self.send(
            i.Replied(self.input_state.ticket, f.Judged(verdict="block", rule="test", reply=text), "solution")
        )

    def end_check(self, passed, mistake=None):
        card = Card(ok=passed, headline="Passed." if passed else "Failed.")
        draft = self.context.draft(self.state, self.state.exercise)
        exercise = self.state.exercise
        case = None if passed else self.context.task(self.state, exercise).cases[0]
        return self.send(i.CheckEnded(self.input_state.ticket, exercise, draft, passed, card, "", mistake, case))

    def check(self, passed=True, mistake=None):
        return self.type("/check").end_check(passed, mistake)

    def finish_lesson(self):
        lesson = self.state.lesson
        if self.state.phase == "explaining":
            self.type("/skip")
        while self.state.lesson == lesson:
            if self.state.work_on(self.state.exercise).settled:
                self.type("/next")
            else:
                self.check()
        return self

    def wait(self, minutes):
        self.context = replace(self.context, now=self.context.now + timedelta(minutes=minutes))
        return self.send(i.Tick())

    def come_back(self, days=0, **context):
        last_seen = self.context.now
        self.context = replace(self.context, now=self.context.now + timedelta(days=days), **context)
        self.input_state = InputState()
        return self.send(i.Opened(last_seen))

    def facts(self, kind):
        return [fact for fact in self.log if isinstance(fact, kind)]

    def asked(self, kind):
        return [effect for effect in self.effects if isinstance(effect, kind)]

    @property
    def heard(self):
        """What the last input put in the chat."""
        messages = [effect.message for effect in self.asked(Tell)]
        return "\n".join(f"{m.title} {m.text} {m.card.as_text() if m.card else ''}" for m in messages)

    @property
    def roadmap(self):
        return [(e.lesson, e.status, e.injected_for) for e in queue.roadmap(self.context.course, self.state)]

    @property
    def refusals(self):
        return [fact.refusal for fact in self.facts(f.TagDecided) if fact.refusal]
