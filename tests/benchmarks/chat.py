"""A long chat against a short one, in the real app on a terminal: typing while replies arrive, and memory.

The messages are added to the log while the app is open, so all of them pass through its chat, as in one long sitting.
"""

import argparse
import contextlib
import statistics
import sys
import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path

from escola_tui.curriculum.loader import load_course
from escola_tui.school.stored.facts import Said
from escola_tui.school.stored.message import Message
from escola_tui.storage.profiles import profile_named
from escola_tui.storage.progress_store import ProgressStore
from tests.benchmarks.figures import Figures
from tests.support.command import ESCOLA, SAMPLE_COURSE
from tests.support.fake_gemini import FakeGemini, Reply
from tests.support.terminal import Terminal

SHORT, LONG = 20, 2000
# Letters that nothing else on the screen has, so that each one's first appearance is its paint.
KEYS = "αβγδεζηθικλμ"
REPLY = """A **variable** is a label stuck on a value, and `let` allows the label to move. This is message {n}.

```javascript
let lives = {n};
lives = lives - 1;
```

- What is in `lives` now?
- And with `const`?"""


def message(n):
    return Message(voice="tutor", text=REPLY.format(n=n)) if n % 2 else Message(voice="student", text=f"And case {n}?")


@contextlib.contextmanager
def chatting(count, server):
    with tempfile.TemporaryDirectory() as home:
        options = ["--provider", "gemini", "--base-url", server.url, "--accept-notice", "--lang", "en"]
        command = [*ESCOLA, "--course", str(SAMPLE_COURSE), "--student", "Ana", *options]
        with Terminal(command, {"ESCOLA_HOME": home, "GOOGLE_API_KEY": "a-key-for-a-benchmark"}) as terminal:
            terminal.wait_for("Roadmap")
            terminal.type("/never\r")
            terminal.wait_for("Naming a value")
            course = load_course(SAMPLE_COURSE)
            progress_store = ProgressStore(profile_named(Path(home), "Ana").progress_folder(course.id), course)
            with progress_store.writing():
                progress_store.append([Said(message=message(n)) for n in range(count)], datetime.now(UTC))
            terminal.type("/persona direct\r")
            terminal.wait_for("What is in")
            one_reply(terminal, server, "warm")
            yield terminal


def one_reply(terminal, server, name):
    """The seconds from each key to its paint. The keys are spread over the reply's arrival, judging and drawing."""
    server.push(Reply(REPLY.format(n=7) + f"\n\nEnd-of-{name}.", chunk_size=4, delay=0.02))
    terminal.written = b""
    terminal.type("\x15Why?\r")
    terminal.wait_for("writing…")
    times = []
    for key in KEYS:
        time.sleep(0.09)
        began = time.perf_counter()
        terminal.type(key)
        terminal.wait_for(key)
        times.append(time.perf_counter() - began)
    if f"End-of-{name}".encode() not in terminal.written:
        terminal.wait_for(f"End-of-{name}")
    return times


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replies", type=int, default=12, help="for each length of chat")
    replies = parser.parse_args().replies
    with FakeGemini() as server, chatting(SHORT, server) as short, chatting(LONG, server) as long:
        times = {short: [], long: []}
        for n in range(replies):
            for terminal in (short, long) if n % 2 else (long, short):
                times[terminal] += one_reply(terminal, server, n)
        quick, slow = (1000 * statistics.median(times[terminal]) for terminal in (short, long))
        small, large = short.megabytes(), long.megabytes()
    figures = Figures(f"A chat of {LONG:,} messages against one of {SHORT}")
    detail = f"medians of {replies * len(KEYS)} keys: {slow:.1f} ms against {quick:.1f} ms"
    figures.at_most("Keystroke to paint while replies are arriving", slow / quick, 1.3, "×", detail)
    figures.at_most("Memory", large / small, 1.3, "×", f"{large:.0f} MB against {small:.0f} MB")
    return figures.exit_status


if __name__ == "__main__":
    sys.exit(main())
