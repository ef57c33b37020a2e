"""Running the code in the editor, stepping through it, the console, and the files that runs leave behind."""

import shlex
from base64 import b64decode, b64encode
from dataclasses import replace

from escola_tui.base.file_names import portable
from escola_tui.base.text import clean
from escola_tui.curriculum.languages import LANGUAGES
from escola_tui.school.core.commands import Verb
from escola_tui.school.core.effects import Present, RunCode, TraceCode, TryLine
from escola_tui.school.core.input_state import FailedCase, MissedQuestion, Request, Running
from escola_tui.school.core.inputs import FilesLeft
from escola_tui.school.core.step_builder import StepBuilder
from escola_tui.school.rules import programs
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.limits import MAX_KEPT_BYTES, MAX_KEPT_FILES
from escola_tui.school.stored.message import Message
from escola_tui.school.stored.state import OWN_PROGRAMS, State

_MAX_SHOWN = 4000


def run(builder: StepBuilder, arguments: str) -> None:
    """Run the open program or the exercise's draft, with arguments as they were typed."""
    job = _in_editor(builder)
    if job is None:
        builder.tell("workshop.nothing_to_run")
    elif (argv := argv_of(builder, arguments)) is not None:
        if builder.input_state.program is None:
            builder.offer_to_step(None)
        builder.start(Running("run"), replace(job, argv=argv))


def run_for_tutor(builder: StepBuilder, exercise: str, request: Request) -> None:
    """Run the draft with the first case's arguments and input: a tool takes nothing from the model."""
    task = builder.context.task(builder.state, exercise)
    case = task.cases[0]
    job = RunCode(task.language, builder.context.draft(builder.state, exercise), case.argv, case.stdin, case.files)
    builder.switch(Running("run", request), job)


def trace(builder: StepBuilder, arguments: str) -> None:
    """Step through what just went wrong, else through the code in the editor, else through the step's example."""
    if (argv := argv_of(builder, arguments)) is None:
        return
    if job := _what_to_trace(builder, argv):
        builder.start(Running("run", tool="stepper"), job)
    else:
        builder.tell("workshop.nothing_to_trace")


def try_line(builder: StepBuilder, code: str) -> None:
    if code:
        job = RunCode(builder.course.file.language, code, files=_own_folder(builder), folder=OWN_PROGRAMS)
        builder.start(Running("run", tool="console"), TryLine(job))
    elif builder.context.full_screen:
        builder.effects.append(Present("console"))
    else:
        builder.tell("school.usage", usage=Verb.TRY.usage(builder.say))


def kept_files(state: State, folder: str) -> dict[str, bytes]:
    """The files that earlier runs left. The log may come from anywhere, so a name that leaves the folder is dropped."""
    files = {}
    for name, content in state.files.get(folder, {}).items():
        if _stays_inside(name):
            try:
                files[name] = b64decode(content)
            except ValueError:
                continue
    return files


def keep_files(builder: StepBuilder, left: FilesLeft) -> None:
    """Keep what a run wrote, as far as there is room."""
    sizes = {name: len(content) for name, content in kept_files(builder.state, left.folder).items()}
    new, refused = [], []
    for name, content in sorted(left.changed.items(), key=lambda item: len(item[1] or b"")):
        was_kept = sizes.pop(name, None) is not None
        if content is not None and _has_room(sizes, content) and _stays_inside(name):
            sizes[name] = len(content)
            builder.record(f.FileKept(folder=left.folder, name=name, content=b64encode(content).decode()))
            if not was_kept:
                new.append(name)
            continue
        if content is not None:
            refused.append(name)
        if was_kept:
            builder.record(f.FileKept(folder=left.folder, name=name, content=None))
    if new:
        builder.tell("workshop.files_kept", names=_listed(builder, new))
    if refused:
        limits = {"files": MAX_KEPT_FILES, "size": MAX_KEPT_BYTES // 1024}
        builder.tell("workshop.files_not_kept", names=_listed(builder, refused), **limits)


def show_files(builder: StepBuilder, name: str) -> None:
    """List the files that a run finds in its folder, or show one."""
    kept = kept_files(builder.state, _folder(builder))
    given = {file: text.encode() for file, text in _given_files(builder).items() if file not in kept}
    if (content := (given | kept).get(name)) is not None:
        text = clean(content.decode(errors="replace"))
        shown = text if len(text) <= _MAX_SHOWN else f"{text[:_MAX_SHOWN]}\n…"
        builder.show(Message(voice="output", title=name, text=shown))
        return
    if given:
        builder.tell("workshop.files_given", names=_listed(builder, sorted(given), MAX_KEPT_FILES))
    if kept:
        builder.tell("workshop.files", names=_listed(builder, sorted(kept), MAX_KEPT_FILES))
    if not (given or kept):
        builder.tell("workshop.no_files")


def _given_files(builder: StepBuilder) -> dict[str, str]:
    """An exercise about files finds its first case's files in the folder, as a check would."""
    exercise = _folder(builder)
    return {} if exercise == OWN_PROGRAMS else builder.context.task(builder.state, exercise).cases[0].files


def delete(builder: StepBuilder, name: str) -> None:
    """Delete a kept file, or one of the student's programs."""
    folder = _folder(builder)
    if not name:
        builder.tell("school.usage", usage=Verb.DELETE.usage(builder.say))
    elif name in builder.state.files.get(folder, {}):
        builder.record(f.FileKept(folder=folder, name=name, content=None))
        builder.tell("workshop.file_deleted", name=name)
    elif program := programs.named(builder, name):
        programs.delete(builder, program)
    elif name in _given_files(builder):
        builder.tell("workshop.file_is_given", name=name)
    else:
        builder.tell("workshop.no_such_name", name=name[:60])


def _in_editor(builder: StepBuilder) -> RunCode | None:
    language = builder.course.file.language
    if builder.input_state.program is not None:
        code = programs.code_of(builder.state, builder.input_state)
        return RunCode(language, code, files=_own_folder(builder), folder=OWN_PROGRAMS)
    if exercise := builder.context.open_exercise(builder.state):
        files: dict[str, str | bytes] = {**_given_files(builder), **kept_files(builder.state, exercise)}
        return RunCode(language, builder.context.draft(builder.state, exercise), files=files, folder=exercise)
    return None


def _what_to_trace(builder: StepBuilder, argv: tuple[str, ...]) -> TraceCode | None:
    language, offered = builder.course.file.language, builder.input_state.to_step
    job, exercise = _in_editor(builder), builder.context.open_exercise(builder.state)
    if builder.input_state.program is None and not argv:
        if isinstance(offered, MissedQuestion):
            return TraceCode(RunCode(language, offered.code, offered.argv, offered.stdin))
        if job and exercise:
            task = builder.context.task(builder.state, exercise)
            if isinstance(offered, FailedCase) and offered.exercise == exercise:
                return TraceCode(RunCode(language, job.code), offered.case, task.entry, offered.line, offered.visit)
            if not task.cases[0].is_program:
                # A function that nobody calls would show no step of its own.
                return TraceCode(RunCode(language, job.code), task.cases[0], task.entry)
    if job:
        return TraceCode(replace(job, argv=argv))
    examples = programs.examples_in_view(builder)
    return TraceCode(RunCode(language, examples[0], argv)) if examples else None


def _own_folder(builder: StepBuilder) -> dict[str, str | bytes]:
    """The kept files, and each own program under the name by which another imports it."""
    suffix = LANGUAGES[builder.course.file.language].suffix
    modules = {portable(name) + suffix: code for name, code in builder.state.programs.items() if programs.is_name(name)}
    return {**kept_files(builder.state, OWN_PROGRAMS), **modules}


def _folder(builder: StepBuilder) -> str:
    exercise = builder.context.open_exercise(builder.state)
    return exercise if exercise and builder.input_state.program is None else OWN_PROGRAMS


def argv_of(builder: StepBuilder, arguments: str) -> tuple[str, ...] | None:
    lexer = shlex.shlex(arguments, posix=True)
    # A backslash belongs to a Windows path, and `#` is just a character.
    lexer.whitespace_split, lexer.escape, lexer.commenters = True, "", ""
    try:
        return tuple(lexer)
    except ValueError:
        builder.tell("school.run_open_quote")
        return None


def _has_room(sizes: dict[str, int], content: bytes) -> bool:
    return len(sizes) < MAX_KEPT_FILES and sum(sizes.values()) + len(content) <= MAX_KEPT_BYTES


def _stays_inside(name: str) -> bool:
    """Whether a name is a relative path that means the same on every system."""
    plain = name.isprintable() and len(name) <= 200 and not set(name) & set('\\:*?"<>|')
    return plain and all(part.strip(". ") for part in name.split("/"))


def _listed(builder: StepBuilder, names: list[str], most: int = 5) -> str:
    shown = [f"`{clean(name)[:60]}`" for name in names[:most]]
    return builder.say.join(shown) if len(names) <= most else ", ".join([*shown, "…"])
