"""One trial of `kill -9` at a random moment of a lesson."""

import os
import re
import subprocess
import time

from tests.support.command import ESCOLA, plain, status

COURSE = {"course": "python"}


def kill_and_compare(course, home, dice):
    """Return what was shown before the kill and is gone after it: nothing, if all is well."""
    env = {"ESCOLA_HOME": str(home)}
    lines, drafts, exercises = ["/never"], [], []
    for lesson in course.order[:3]:
        lines.append("/skip")
        for exercise in course.lessons[lesson].required:
            exercises.append(exercise.id)
            for code in (*(f"# try {n}\n" for n in range(4)), exercise.task("python", "en").solution):
                drafts.append((exercise.id, code))
                lines += ["/code", code.rstrip("\n"), "/end"]
            lines.append("/check")

    arguments = ["--plain", "--course", "python", "--student", "Ana", "--lang", "en", "--provider", "none"]
    with subprocess.Popen(
        [*ESCOLA, *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=os.environ | env, encoding="utf-8"
    ) as process:
        process.stdin.write("\n".join(lines) + "\n")
        process.stdin.flush()
        shown, enough = "", dice.randint(0, len(drafts) - 1)
        while (line := process.stdout.readline()) and (shown := shown + line).count("Code saved") < enough:
            pass
        time.sleep(dice.random() * 0.03)
        process.kill()
        shown += process.stdout.read()

    now, lost = status(env=env, **COURSE), []
    lost += [name for name in exercises[: len(re.findall(r"(?m)^Check:", shown))] if name not in now["passed"]]
    if saved := shown.count("Code saved"):
        exercise = drafts[saved - 1][0]
        if exercise not in now["passed"] and (now["exercise"], now["draft"]) not in drafts[saved - 1 :]:
            lost.append(f"a draft of {exercise}")
    if "Hello" not in plain("/hint", env=env, options=["--lang", "en", "--provider", "none"], **COURSE).stdout:
        lost.append("the next launch")
    return lost
