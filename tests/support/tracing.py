"""Traced runs for tests and benchmarks, and the built-in programs to try them on."""

from dataclasses import dataclass

from escola_tui.authoring.examples import examples_in
from escola_tui.base.translator import LOCALES, Translator
from escola_tui.curriculum.loader import find_course, load_course
from escola_tui.curriculum.task import Case
from escola_tui.runner.limits import LIVE
from escola_tui.runner.outcome import Raised
from escola_tui.runner.process.case_runner import CaseRunner, program
from escola_tui.runner.tracing.frames import frames_at
from escola_tui.runner.tracing.recording import TracedRun

SAY = Translator("en")


def traced(language, code, stdin="", **options):
    return TracedRun(language, code, (), {}, print, print, stdin=stdin, **options).run()


def shown(trace, index=-1):
    """Each call's variables at a step, as text: `{"f": {"a, b": "[1]"}}`."""
    return {
        frame.title: {", ".join(row.names): "".join(piece.text for piece in row.value) for row in frame.rows}
        for frame in frames_at(trace, index % len(trace.steps), SAY)
    }


@dataclass(frozen=True)
class Sample:
    name: str
    language: str
    code: str
    case: Case
    entry: str | None = None

    def plain(self):
        with CaseRunner(self.language, LIVE) as runner:
            return _behaviour(runner.run(self.code, self.case, self.entry))

    def traced(self):
        """What the run did, and its trace."""
        trace = traced(self.language, self.code, case=self.case, entry=self.entry)
        return _behaviour(trace.execution), trace


def _behaviour(result):
    ending = result.ending
    return result.stdout, (ending.kinds, ending.message, ending.line) if isinstance(ending, Raised) else repr(ending)


def built_in_samples(language):
    """Every solution with each of its cases, and every example of a lesson. One that both locales share comes once."""
    folder = find_course(language)
    course, samples = load_course(folder), {}
    for exercise in course.exercises:
        for locale in LOCALES:
            task = course.task(exercise, locale)
            for number, case in enumerate(task.cases, 1):
                sample = Sample(f"{exercise} {locale} case {number}", language, task.solution, case, task.entry)
                samples.setdefault((task.solution, repr(case)), sample)
    for path in sorted(folder.glob("lessons/*/*.md")):
        for example in examples_in(path.read_text(encoding="utf-8"), language):
            case = program(example.argv, example.stdin, {})
            sample = Sample(f"{path.parent.name}/{path.name}:{example.line}", language, example.code, case)
            samples.setdefault((example.code, repr(case)), sample)
    return list(samples.values())
