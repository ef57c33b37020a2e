"""What happens at a step, in a beginner's words."""

from escola_tui.base.text import clean, one_line
from escola_tui.base.translator import Translator
from escola_tui.runner.feedback.cards import run_card
from escola_tui.runner.outcome import Finished, Missing, Raised, Returned
from escola_tui.runner.tracing.sites import Site
from escola_tui.runner.tracing.trace import Trace
from escola_tui.runner.tracing.values import value_text
from escola_tui.runner.values import written

MAX_SUBJECT = 40
MAX_RESULT = 200
_NOTHING = ("None", "undefined")


def narrate(trace: Trace, index: int, say: Translator) -> str:
    """A sentence or two, with code between backticks."""
    step = trace.steps[index]
    if step.kind == "end":
        return _ending(trace, say)
    if step.kind == "line":
        return _about_to(trace, index, say)
    name = trace.names[step.stack[-1]]
    function = say("stepper.unnamed_function") if name in ("=>", "<lambda>") else _code(name)
    value = "" if step.value is None else value_text(trace, index, step.value, say)
    if step.kind == "call" and index == trace.call_step:
        return say("stepper.case_call", call=_code(trace.call.split("\n")[-1], 60), function=function)
    if step.kind == "return" and name.endswith((".__init__", ".constructor")):
        return say("stepper.built", function=function)
    if step.kind == "return" and value in _NOTHING:
        return say("stepper.return_nothing", function=function, value=_code(value))
    return say(f"stepper.{step.kind}", function=function, value=_code(value, 100), line=step.line)


def limit_notice(trace: Trace, say: Translator) -> str:
    """Why the steps stop short of the program's end, if they do."""
    if not trace.cut:
        return ""
    reason = "endless" if trace.is_endless else trace.cut
    return say(f"stepper.cut_{reason}", count=len(trace.steps))


def advice(trace: Trace, say: Translator) -> str:
    """What a Run would say about the way that this one ended."""
    if trace.is_endless:
        return say("stepper.endless_advice")
    return run_card(trace.language, trace.code, trace.execution, say).advice if not trace.execution.ok else ""


def _about_to(trace: Trace, index: int, say: Translator) -> str:
    step = trace.steps[index]
    site = trace.sites.get(step.site) or Site(step.line)
    name = trace.names[step.stack[-1]]
    action = site.action
    # These share their line with the statement that the site describes.
    if name == "<lambda>" or (action == "define" and name.rpartition(".")[2] == site.subject):
        action = "run"
    elif name.startswith("<") and len(step.stack) > 1:
        action = "comprehension"
    elif site.body and (after := trace.following.get(index)) is not None:
        then = trace.steps[after]
        is_cut_short = then.kind == "end" and (bool(trace.cut) or not trace.execution.ok)
        if then.kind in ("line", "return", "end") and not is_cut_short and (then.kind, then.site) != step[:2]:
            action += "_yes" if then.kind == "line" and then.site in site.body else "_no"
    return say(f"stepper.about_{action}", line=step.line, subject=_code(site.subject))


def _ending(trace: Trace, say: Translator) -> str:
    if trace.is_endless:
        return say("stepper.end_endless")
    match trace.execution.ending:
        case Returned(value):
            result = _code(written(value, trace.language), MAX_RESULT)
            told = say("stepper.end_result", call=_code(trace.call.split("\n")[-1], 60), value=result)
        case Missing():
            told = say("stepper.end_missing", call=_code(trace.call, 60))
        case Finished():
            told = say("stepper.end" if trace.has_started else "stepper.end_no_steps")
        case Raised() as error:
            headline = run_card(trace.language, trace.code, trace.execution, say).headline
            told = f"{headline} {_code(error.summary, MAX_RESULT)}"
        case _:
            told = run_card(trace.language, trace.code, trace.execution, say).headline
    return say("stepper.end_later", ending=told) if trace.cut else told


def _code(text: str, room: int = MAX_SUBJECT) -> str:
    text = one_line(text) if "\n" in text else clean(text)
    text = text if len(text) <= room else text[: room - 1] + "…"
    return f"`` {text} ``" if "`" in text else f"`{text}`"
