"""`escola classify --batch FILE`: what the school, with no model, takes each message to ask for."""

import argparse

from escola_tui.base.model import Model
from escola_tui.base.text import clean
from escola_tui.base.translator import Translator
from escola_tui.cli.batch import course_named, run_batch
from escola_tui.intents.classifier import understand


class StudentMessage(Model):
    """A row of the batch."""

    text: str
    course: str = "python"
    lang: str | None = None


def configure(parser: argparse.ArgumentParser, say: Translator) -> None:
    parser.add_argument("--batch", metavar="FILE", required=True, help=say("cli.classify_batch"))


def run(options: argparse.Namespace, say: Translator) -> int:
    def classify(message: StudentMessage) -> dict[str, object]:
        meaning = understand(course_named(message.course), message.lang or say.locale, clean(message.text))
        return {"intent": meaning.intent, "lesson": meaning.lesson}

    return run_batch(options.batch, StudentMessage, classify, say)
