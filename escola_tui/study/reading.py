"""The school's way to the local reading of messages, which is loaded at the first message and not at the start."""

from escola_tui.curriculum.course import Course
from escola_tui.school.core.meaning import Meaning


def is_distress(text: str) -> bool:
    from escola_tui.intents import distress

    return distress.is_distress(text)


def understand(course: Course, locale: str, text: str) -> Meaning:
    from escola_tui.intents import classifier

    return classifier.understand(course, locale, text)


def retelling(course: Course, locale: str, lesson: str, step: int) -> str:
    from escola_tui.intents import glossary

    return glossary.retelling(course, locale, lesson, step)
