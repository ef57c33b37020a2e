"""`escola course check`, `plan` and `new`."""

import argparse
import json
import os
from pathlib import Path
from typing import get_args

from escola_tui.base import paths
from escola_tui.base.errors import BadInput, Problem
from escola_tui.base.files import write_atomically
from escola_tui.base.text import clean
from escola_tui.base.translator import LOCALES, Translator
from escola_tui.cli.terminal import progress_bar, tell, warn
from escola_tui.curriculum.loader import find_course, load_course
from escola_tui.curriculum.task import Language


def configure(parser: argparse.ArgumentParser, say: Translator) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="{check,plan,new}")
    check = actions.add_parser("check", help=say("authoring.about_check"), description=say("authoring.about_check"))
    check.add_argument("course", metavar="ID_OR_PATH", help=say("authoring.help_course"))
    check.add_argument("--json", action="store_true", help=say("authoring.help_json"))
    check.add_argument("--lesson", action="append", default=[], metavar="ID", help=say("authoring.help_lesson"))
    check.add_argument("--seeds", type=int, metavar="N", help=say("authoring.help_seeds"))
    check.add_argument("--no-cache", action="store_true", help=say("authoring.help_no_cache"))
    plan = actions.add_parser("plan", help=say("plan.about_command"), description=say("plan.about_command"))
    plan.add_argument("course", metavar="ID_OR_PATH", help=say("authoring.help_course"))
    plan.add_argument("--out", metavar="FILE", help=say("plan.help_out"))
    new = actions.add_parser("new", help=say("authoring.about_new"), description=say("authoring.about_new"))
    new.add_argument("path", metavar="PATH", help=say("authoring.help_path"))
    start = new.add_mutually_exclusive_group()
    start.add_argument("--language", choices=get_args(Language), help=say("authoring.help_language"))
    start.add_argument("--from", dest="original", metavar="ID_OR_PATH", help=say("own.help_from"))
    new.add_argument("--locale", choices=LOCALES, help=say("authoring.help_locale"))
    new.add_argument("--keep-id", action="store_true", help=say("own.help_keep_id"))


def run(options: argparse.Namespace, say: Translator) -> int:
    return {"check": _check, "plan": _plan, "new": _new}[options.action](options, say)


def _plan(options: argparse.Namespace, say: Translator) -> int:
    from escola_tui.classroom.reports.printable.teaching_plan import teaching_plan
    from escola_tui.classroom.teacher.typed_values import file_to_write

    course = load_course(find_course(options.course))
    file = file_to_write(options.out or say("plan.file", course=course.id))
    write_atomically(file, teaching_plan(course, say).encode(errors="replace"))
    tell(say("plan.written", path=file))
    return 0


def _new(options: argparse.Namespace, say: Translator) -> int:
    from escola_tui.authoring.new_course import copy_course, create_course

    folder = paths.expanded(options.path)
    if options.original is not None and options.locale:
        raise BadInput("cli.parser_conflict", name="--locale", other="--from")
    if options.original is not None:
        copy_course(folder, options.original, keep_id=options.keep_id)
    elif options.keep_id:
        raise BadInput("own.keep_id_needs_from")
    else:
        create_course(folder, options.language or "python", [options.locale] if options.locale else LOCALES)
    # A bare `python` would name the built-in course.
    path = str(folder) if folder.is_absolute() else f".{os.sep}{folder}"
    path = f'"{path}"' if " " in path else path
    tell(say("authoring.created", path=path))
    if options.original is not None:
        tell(say("own.publish_edition" if options.keep_id else "own.publish_course", path=path))
    return 0


def _check(options: argparse.Namespace, say: Translator) -> int:
    from escola_tui.authoring.checker import SEEDS, check_course

    folder = find_course(options.course)
    seeds = SEEDS if options.seeds is None else options.seeds
    if seeds < 1:
        raise BadInput("authoring.bad_seeds")
    cache = None if options.no_cache else paths.home() / "cache" / "course-check"
    with progress_bar(say("authoring.checking")) as on_progress:
        report = check_course(folder, say, only=options.lesson, seeds=seeds, cache=cache, on_progress=on_progress)
    counts = {"lessons": report.lessons, "exercises": report.exercises, "questions": report.questions}
    if options.json:
        problems = [_as_json(problem, folder, say) for problem in report.problems]
        warnings = [_as_json(warning, folder, say) for warning in report.warnings]
        print(json.dumps({**counts, "problems": problems, "warnings": warnings}, ensure_ascii=False, indent=2))
    else:
        for warning in report.warnings:
            warn(say("authoring.warning", sentence=warning.sentence(say)))
        for problem in report.problems:
            tell(problem.sentence(say))
        size = say.join([say(f"authoring.{name}", count=count) for name, count in counts.items()])
        print(
            say("authoring.problems" if report.problems else "authoring.sound", count=len(report.problems), size=size)
        )
        if options.lesson:
            print(say("authoring.only_some", lessons=say.join(options.lesson)))
        if report.unchanged:
            print(say("authoring.unchanged", count=report.unchanged))
    return 1 if report.problems else 0


def _as_json(problem: Problem, folder: Path, say: Translator) -> dict[str, object]:
    return {
        "file": problem.file.relative_to(folder).as_posix(),
        "line": problem.line,
        "place": problem.place,
        "kind": problem.key.partition(".")[2].removesuffix("_meant"),
        "message": clean(problem.cause(say)),
    }
