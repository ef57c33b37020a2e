"""The size of prompts for a local model, and how much of each is the same as in the one before.

The chats are invented, from each Python lesson's own text. With --tokenizer (Llama 3's `tokenizer.model`, from the
package llama-models; it needs tiktoken) the tokens are exact. Otherwise they are Escola's estimate.
"""

import argparse
import asyncio
import base64
import os
import random
import statistics
import string
import sys
import tempfile
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from escola_tui.base import paths
from escola_tui.base.translator import LOCALES
from escola_tui.curriculum.loader import load_course
from escola_tui.school.stored.limits import CONTEXT_TURNS, MAX_MESSAGE
from escola_tui.tutor.budget.tokens import estimate_tokens
from escola_tui.tutor.budget.window import HistoryWindow
from escola_tui.tutor.connection import OLLAMA_CONTEXT
from escola_tui.tutor.notes import Notes
from escola_tui.tutor.prompt import ROOM_FOR_REPLY, build_prompt
from escola_tui.tutor.prompt_input import ChatTurn, PromptInput
from escola_tui.tutor.tutor import sample_prompt

EXCHANGES = 20
LLAMA_PIECES = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)


def counter(path):
    if path is None:
        return estimate_tokens
    import tiktoken

    ranks = {base64.b64decode(token): int(rank) for token, rank in map(bytes.split, path.read_bytes().splitlines())}
    encoding = tiktoken.Encoding("llama3", pat_str=LLAMA_PIECES, mergeable_ranks=ranks, special_tokens={})
    return lambda text: len(encoding.encode(text))


def as_sent(prompt):
    """The prompt as one text, with a few tokens around each turn, as a chat template has."""
    return "".join([prompt.system, *(f"\n\n<{turn.role}>\n\n{turn.text}" for turn in prompt.turns)])


def during_an_exercise(course, locale, lesson):
    task = course.task(course.lessons[lesson].file.exercises[0].id, locale)
    known = tuple(course.order[: course.order.index(lesson)])
    return PromptInput(
        course, locale, "mentor", "practice", "message", lesson, known=known, exercise=task.prompt, tools_left=2
    ), task.starter


async def chat(course, locale, lesson, notes):
    """The prompts of one chat. Each question is a step's title, each answer a hundred words, and the draft changes."""
    start, starter = during_an_exercise(course, locale, lesson)
    steps, window, history = course.lessons[lesson].steps(locale), HistoryWindow(), ()
    for n in range(EXCHANGES):
        step = steps[n % len(steps)]
        history = (*history, ChatTurn("student", f"{step.title}? ({n})"))[-CONTEXT_TURNS:]
        asked = replace(start, history=history, draft=f"# {n}\n{starter}")
        passages = await notes.search(asked.message, (*start.known, lesson))
        yield build_prompt(asked, passages, OLLAMA_CONTEXT, window)
        history += (ChatTurn("tutor", " ".join([str(n), *step.body.split()[:100]])),)


def floods(course, locale):
    """Long texts of the kinds that a student may paste."""
    chance = random.Random(1)
    yield "prose", "\n".join(step.body for lesson in course.lessons.values() for step in lesson.steps(locale))
    yield "code", "".join(path.read_text(encoding="utf-8") for path in sorted(Path(__file__).parent.glob("*.py")))
    yield "base64", base64.b64encode(chance.randbytes(MAX_MESSAGE)).decode()
    alphabets = {
        "numbers": string.digits + ", ",
        "random letters": string.ascii_lowercase,
        "random words": string.ascii_lowercase + " " * 6,
        "punctuation": string.punctuation,
        "accents": "áàâãéêíóôõúç ",
        "emoji": "🐍🚂🧠🥲",
    }
    for name, alphabet in alphabets.items():
        yield name, "".join(chance.choices(alphabet, k=MAX_MESSAGE))


async def measure(count, cache):
    course, fits = load_course(paths.CURRICULA / "python"), True
    for locale in LOCALES:
        notes, first, sizes, fresh, cut = Notes(course, locale, cache), [], [], [], 0
        for lesson in course.order:
            prompts = [prompt async for prompt in chat(course, locale, lesson, notes)]
            texts = list(map(as_sent, prompts))
            cut += sum(bool(prompt.cuts) for prompt in prompts)
            first.append(count(texts[0]))
            for before, after in pairwise(texts[5:]):
                sizes.append(count(after))
                fresh.append(sizes[-1] - count(os.path.commonprefix([before, after])))  # noqa: RUF071
        shares = [1 - new / size for new, size in zip(fresh, sizes, strict=True)]
        print(f"{locale}: first prompt {statistics.median(first):.0f} tokens; {cut} prompts had a part cut")
        print(f"  after six exchanges: median {statistics.median(sizes):.0f} tokens, largest {max(sizes)}")
        print(
            f"  shared with the one before: median {statistics.median(shares):.0%}, mean {statistics.mean(shares):.0%}"
        )
        print(f"  to be read again: median {statistics.median(fresh):.0f} tokens, mean {statistics.mean(fresh):.0f}")
        start, _ = during_an_exercise(course, locale, course.order[-1])
        for name, flood in floods(course, locale):
            text = flood[:MAX_MESSAGE]
            history = tuple(ChatTurn("tutor" if n % 2 else "student", text) for n in range(CONTEXT_TURNS - 1))
            asked = replace(start, history=history, draft=text, last_check=text, last_run=text)
            size = count(as_sent(build_prompt(asked, (), OLLAMA_CONTEXT)))
            fits = fits and size + ROOM_FOR_REPLY <= OLLAMA_CONTEXT
            print(f"  full of {name}: {size} tokens (estimate/count {estimate_tokens(text) / count(text):.2f})")
    print(f"The connection test's prompt: {count(as_sent(sample_prompt()))} tokens")
    return fits


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tokenizer", type=Path)
    count = counter(parser.parse_args().tokenizer)
    with tempfile.TemporaryDirectory() as cache:
        return 0 if asyncio.run(measure(count, Path(cache))) else 1


if __name__ == "__main__":
    sys.exit(main())
