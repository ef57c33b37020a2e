"""A check or a run, told in the student's words."""

import re

from escola_tui.base.model import closest
from escola_tui.base.translator import Translator
from escola_tui.curriculum.task import Case, Language, Task
from escola_tui.runner.check import Check
from escola_tui.runner.expectation import asked_lines, expected_value, wrong_file
from escola_tui.runner.feedback.difference import Marked, excerpt, visible
from escola_tui.runner.feedback.ending_cards import error_card, halt_card, missing_function_card, violation_card
from escola_tui.runner.feedback.errors import explain_halt, explain_result
from escola_tui.runner.feedback.generated_card import generated_card
from escola_tui.runner.feedback.mismatch_cards import PRINT, output_card, text_card, value_card
from escola_tui.runner.feedback.printed_question import printed_question
from escola_tui.runner.feedback.rows import code_lines, compared_rows, given_rows, line_in, printed_rows, source_rows
from escola_tui.runner.limits import CHECK, LIVE
from escola_tui.runner.oracle import with_results
from escola_tui.runner.outcome import Execution, Exited, Halted, Missing, Outcome, Raised, Returned
from escola_tui.runner.output import lines_of
from escola_tui.runner.values import written
from escola_tui.school.stored.card import Card

_PRINTED_QUESTION = {"python": "runner.printed_question", "javascript": "runner.logged_question"}
_MOST_LINES_READ = 300


def run_card(language: Language, code: str, result: Execution, say: Translator) -> Card:
    match result.ending:
        case Raised() as error:
            return error_card(error, language, code, say)
        case Halted() as halt:
            card, cause = halt_card(halt, LIVE, code, say), explain_halt(halt, language, code, say)
            return card.replace(advice=cause.advice) if cause else card
        case Exited(status, line):
            return Card(ok=not status, headline=say("runner.exited", status=status), line=line_in(code, line))
    has_function = re.search(r"^(def|(async )?function) ", code, re.MULTILINE)
    silent = has_function and not result.stdout and "draw" not in result.data
    advice = say("runner.silent_function", show=PRINT[language]) if silent else ""
    return Card(ok=True, headline=say("runner.finished"), advice=advice)


def check_card(task: Task, code: str, result: Check, say: Translator) -> Card:
    if result.violation:
        return violation_card(result.violation, code, say)
    if result.failure is None:
        cases = with_results(task).cases
        printed = (printed_rows(case, outcome, say) for case, outcome in zip(cases, result.outcomes, strict=True))
        rows = next(filter(None, printed), ())
        return Card(ok=True, headline=say("runner.passed", count=result.cases_total), rows=rows)
    case, outcome, fault = result.failure.case, result.failure.outcome, result.failure.fault
    card = _failure_card(task, case, outcome, fault, code, say)
    cause = None
    has_own_advice = fault in ("printed_not_returned", "returned_not_printed")
    if not isinstance(outcome.ending, Raised | Missing) and not has_own_advice:
        wanted = written(expected_value(task, case), task.language) if fault == "wrong_value" else None
        if cause := explain_result(task, code, case, outcome, wanted, say):
            card = card.replace(advice=cause.advice, line=cause.line or card.line)
    never_ran = isinstance(outcome.ending, Raised) and outcome.ending.is_syntax
    if fault in ("stopped", "missing_function") or never_ran:
        return card
    given = given_rows(task, case, say) if case.is_program or outcome.called else ()
    rows = (*given, *card.rows, *printed_rows(case, outcome, say))
    if result.failed_on_generated:
        return generated_card(task, code, result.failure, card.replace(rows=rows), say, has_cause=cause is not None)
    tally = say("runner.tally", passed=result.cases_passed, count=result.cases_total)
    return card.replace(headline=f"{card.headline} {tally}", rows=rows)


def _failure_card(task: Task, case: Case, outcome: Outcome, fault: str, code: str, say: Translator) -> Card:
    ending = outcome.ending
    match fault, ending:
        case _, Halted():
            return halt_card(ending, CHECK, code, say)
        case _, Missing(defined):
            return missing_function_card(task.entry or "", defined, code, say)
        case _, Raised() if fault.startswith("error:"):
            card = error_card(ending, task.language, code, say, task, case)
            if case.raises:
                return card.replace(advice=say("runner.other_error", name=case.raises))
            if not case.is_program and not outcome.called and not ending.is_syntax and _is_outside(card.line, code):
                return card.replace(advice=f"{card.advice} {say('runner.before_the_call')}")
            return card
        case "exit", _:
            line = line_in(code, ending.line if isinstance(ending, Exited) else None)
            advice = say("runner.exit_advice" if case.is_program else "runner.exit_in_function")
            return Card(
                ok=False, headline=say("runner.exit"), rows=source_rows(code, line, say), advice=advice, line=line
            )
        case "no_error", _:
            got = written(ending.value, task.language) if isinstance(ending, Returned) else outcome.stdout
            rows = compared_rows(Marked(say("runner.the_error", name=case.raises)), Marked(excerpt(got)), say)
            return Card(ok=False, headline=say("runner.no_error"), rows=rows)
        case "wrong_value" | "printed_not_returned", Returned(value):
            return value_card(expected_value(task, case), value, fault, task.language, say)
        case "wrong_drawing", _:
            from escola_tui.runner.drawings import drawing_card

            return drawing_card(task, case, outcome, say)
        case "wrong_file", _:
            name = wrong_file(case, outcome) or ""
            found = outcome.files[name]
            headline = say("runner.wrong_file", name=visible(name))
            card = text_card(headline, case.files_after[name], found or "", task.language, say)
            missing = say("runner.file_missing" if found is None else "runner.file_empty", name=visible(name))
            return card if found else card.replace(advice=missing)
    if task.extra_output and lines_of(outcome.stdout):
        wanted_lines = asked_lines(task, case, case.stdout or "")
        card = output_card(wanted_lines, _meant_lines(task, case, outcome.unprompted), fault, task.language, say)
        return card.replace(advice=f"{card.advice} {say('runner.own_lines_left_out')}".strip())
    card = output_card(case.stdout or "", outcome.stdout, fault, task.language, say)
    if case.stdin and (line := printed_question(code, case.stdout or "", outcome.stdout)):
        return card.replace(advice=say(_PRINTED_QUESTION[task.language], line=line), line=line)
    return card


def _meant_lines(task: Task, case: Case, printed: str) -> str:
    """The output without the student's own lines. One that is nearly an expected line stays, to show its slip."""
    expected, lines = lines_of(case.stdout or ""), lines_of(printed)[:_MOST_LINES_READ]
    missing = [line for line in expected if line not in lines]
    meant = [line for line in lines if asked_lines(task, case, line) or closest(line[:200], missing)]
    return "\n".join(filter(None, meant) if meant else lines)


def _is_outside(line: int | None, code: str) -> bool:
    return line is not None and not code_lines(code)[line - 1][:1].isspace()
