"""The student's own programs: opening, saving, renaming and deleting them. None of it touches the lesson."""

import itertools
import re
from dataclasses import replace

from escola_tui.base.file_names import portable
from escola_tui.base.text import unquoted
from escola_tui.curriculum.languages import LANGUAGES
from escola_tui.school.core.commands import Verb
from escola_tui.school.core.effects import Present
from escola_tui.school.core.examples import examples_of
from escola_tui.school.core.input_state import InputState
from escola_tui.school.core.step_builder import StepBuilder
from escola_tui.school.core.step_context import StepContext
from escola_tui.school.rules import pages
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.limits import MAX_PROGRAM_NAME, MAX_PROGRAMS, MAX_TEXT_BYTES, too_large
from escola_tui.school.stored.message import Message, fenced
from escola_tui.school.stored.state import State

_NAME = re.compile(rf"\w[\w-]{{0,{MAX_PROGRAM_NAME - 1}}}")


def code_of(state: State, input_state: InputState) -> str:
    """The code of the program that is open."""
    return state.programs.get(input_state.program or "", input_state.unsaved_example)


def is_name(name: str) -> bool:
    """Whether a name is also a plain file name."""
    return _NAME.fullmatch(name) is not None


def play(builder: StepBuilder, typed: str) -> None:
    """Open a program, making it if it is new. With no name, the one that was changed last."""
    if not typed:
        typed = builder.input_state.program or next(reversed(builder.state.programs), builder.say("workshop.scratch"))
    if not (name := _name(builder, typed)):
        return
    if name == builder.input_state.program:
        _open(builder, name, builder.input_state.unsaved_example)
    elif name in builder.state.programs or save(builder, name, ""):
        _open(builder, name)


def open_example(builder: StepBuilder, number: str) -> None:
    """Open an example of the latest message that had any: the first, or the one with this number."""
    examples = examples_in_view(builder)
    by_number = {str(place): code for place, code in enumerate(examples, 1)}
    if not examples:
        builder.tell("workshop.no_example")
    elif (number or "1") not in by_number:
        builder.tell("workshop.no_such_example", count=len(examples))
    else:
        play_with(builder, by_number[number or "1"])
        if len(examples) > 1 and not number:
            builder.tell("workshop.more_examples", count=len(examples))


def examples_in_view(builder: StepBuilder) -> tuple[str, ...]:
    """After a new launch nothing has been shown yet, and they are those of the page that the student was on."""
    if builder.input_state.examples:
        return builder.input_state.examples
    page = pages.in_view(builder.context, builder.state)
    return examples_of(page, builder.course.file.language) if page else ()


def play_with(builder: StepBuilder, code: str) -> None:
    """Open an example under a free name, so that it replaces nothing that the student wrote."""
    _open(builder, free_name(builder.state, builder.say("workshop.example")), code)


def free_name(state: State, stem: str) -> str:
    """The stem, or the stem with a number, that no program has in any case."""
    taken = {name.casefold() for name in state.programs}
    names = itertools.chain([stem], (f"{stem}_{number}" for number in itertools.count(2)))
    return next(name for name in names if name.casefold() not in taken)


def save(builder: StepBuilder, name: str, code: str) -> bool:
    """Save a program, and say whether it could be."""
    programs = builder.state.programs
    if too_large(code):
        builder.tell("school.draft_too_large", limit=MAX_TEXT_BYTES // 1024)
        return False
    if name not in programs and len(programs) >= MAX_PROGRAMS:
        builder.tell("workshop.too_many", limit=MAX_PROGRAMS)
        return False
    untouched_example = name not in programs and code and code == builder.input_state.unsaved_example
    if programs.get(name) != code and not untouched_example:
        builder.record(f.ProgramSaved(name=name, code=code))
    return True


def keep_other_version(builder: StepBuilder, name: str, code: str) -> None:
    """Keep what a merge displaced: under a free name or, with no room for one more program, in the chat."""
    programs = builder.state.programs
    if code in programs.values():
        return
    if len(programs) >= MAX_PROGRAMS:
        title = builder.say("school.other_draft", title=name)
        builder.speak("code", fenced(code, builder.course.file.language), title)
        return
    copy = free_name(builder.state, name[: MAX_PROGRAM_NAME - len(f"_{MAX_PROGRAMS}")]) if name in programs else name
    builder.record(f.ProgramSaved(name=copy, code=code))
    builder.tell("workshop.other_version", name=name, copy=copy)


def back(builder: StepBuilder) -> None:
    if builder.input_state.program is None:
        builder.tell("workshop.not_playing")
        return
    close(builder)
    if not builder.context.full_screen:
        builder.tell("workshop.back")
        if page := pages.in_view(builder.context, builder.state):
            builder.show(page)


def close(builder: StepBuilder) -> None:
    """Give the editor back to the lesson."""
    if builder.input_state.program is not None:
        builder.interrupt()
        builder.keep_for_retry(None)
        builder.input_state = replace(builder.input_state, program=None, unsaved_example="")


def show(builder: StepBuilder, title_key: str = "workshop.title") -> None:
    code = code_of(builder.state, builder.input_state)
    text = fenced(code, builder.course.file.language) if code.strip() else builder.say("school.draft_empty")
    builder.show(Message(voice="code", title=builder.say(title_key, name=builder.input_state.program), text=text))


def list_all(builder: StepBuilder) -> None:
    if builder.context.full_screen:
        builder.effects.append(Present("programs"))
    elif builder.state.programs:
        builder.tell("workshop.programs", names=builder.say.join([f"`{n}`" for n in sorted(builder.state.programs)]))
    else:
        builder.tell("workshop.no_programs")


def rename(builder: StepBuilder, typed: str) -> None:
    """Give the open program another name."""
    old, code = builder.input_state.program, code_of(builder.state, builder.input_state)
    if old is None:
        builder.tell("workshop.not_playing")
    elif not typed:
        builder.tell("school.usage", usage=Verb.RENAME.usage(builder.say))
    elif not (new := _name(builder, typed)) or new == old:
        return
    elif new in builder.state.programs:
        builder.tell("workshop.name_taken", name=new)
    else:
        builder.record(f.ProgramSaved(name=new, code=code))
        if old in builder.state.programs:
            builder.record(f.ProgramDeleted(name=old))
        builder.input_state = replace(builder.input_state, program=new, unsaved_example="")
        builder.tell("workshop.renamed", name=new)


def named(builder: StepBuilder, typed: str) -> str | None:
    """The program that a typed name means, if there is one."""
    name = tidied(builder.context, builder.state, typed)
    return name if name in builder.state.programs else None


def delete(builder: StepBuilder, name: str) -> None:
    """Delete a program. Its code goes into the chat, from where a slip can be undone."""
    code = builder.state.programs[name]
    if builder.input_state.program == name:
        close(builder)
    builder.record(f.ProgramDeleted(name=name))
    text = fenced(code, builder.course.file.language) if code.strip() else ""
    builder.speak("code", text, builder.say("workshop.deleted", name=name))


def _open(builder: StepBuilder, name: str, example: str = "") -> None:
    builder.interrupt()
    builder.keep_for_retry(None)
    builder.input_state = replace(builder.input_state, program=name, unsaved_example=example)
    if builder.context.full_screen:
        builder.effects.append(Present("editor"))
    else:
        show(builder)


def _name(builder: StepBuilder, typed: str) -> str | None:
    name = tidied(builder.context, builder.state, typed)
    if is_name(name):
        return name
    builder.tell("workshop.bad_name", name=typed[:60], limit=MAX_PROGRAM_NAME)
    return None


def tidied(context: StepContext, state: State, typed: str) -> str:
    """The name that was meant: `Meu jogo.py` is `Meu_jogo`, or the program that has that name in another case."""
    suffix = LANGUAGES[context.course.file.language].suffix
    name = "_".join(unquoted(typed).removesuffix(suffix).split())
    spellings = {known.casefold(): known for known in reversed(state.programs)}
    # Windows has no file called `aux.py`, so a new `aux` becomes `aux_`.
    return spellings.get(name.casefold()) or spellings.get(portable(name).casefold(), portable(name))
