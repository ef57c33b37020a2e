"""The answer to a question about a concept: a glossary entry of the course, else the lesson that the notes point to."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from escola_tui.curriculum.course import Course
from escola_tui.curriculum.files import pick
from escola_tui.curriculum.lesson_help import GlossaryEntry, help_or_nothing
from escola_tui.school.core.meaning import Meaning
from escola_tui.tutor.search.keywords import KeywordIndex
from escola_tui.tutor.search.passages import passages_of
from escola_tui.tutor.search.spelling import Speller
from escola_tui.tutor.search.tokenizer import Tokenizer, words

_glossaries: dict[tuple[str, str], "Glossary"] = {}


def answer(course: Course, locale: str, question: str) -> Meaning:
    return _glossary(course, locale).answer(question)


def retelling(course: Course, locale: str, lesson: str, step: int) -> str:
    """A step in other words, if its author wrote them."""
    found = (each.text for each in help_or_nothing(course.lessons[lesson].folder).retellings if each.step == step)
    return next((pick(text, locale) for text in found), "")


@dataclass(frozen=True)
class _Phrasing:
    """One way of asking for an entry."""

    stems: frozenset[str]
    lesson: str
    entry: GlossaryEntry
    is_term: bool


class Glossary:
    """The entries of a whole course, in one locale."""

    def __init__(self, course: Course, locale: str) -> None:
        self.course = course
        self._locale = locale
        self._tokenizer = Tokenizer(locale)
        self._phrasings: list[_Phrasing] = []
        known: Counter[str] = Counter(self._tokenizer.stop_words)
        for lesson in course.every_lesson:
            for entry in help_or_nothing(course.lessons[lesson].folder).glossary:
                term = pick(entry.term, locale)
                for phrase in (term, *entry.asked_as.get(locale, ())):
                    known.update(words(phrase))
                    if stems := frozenset(map(self._tokenizer.stem, self._asked_words(phrase))):
                        self._phrasings.append(_Phrasing(stems, lesson, entry, phrase == term))
        self._known = known
        self._speller = Speller(known)
        # How many entries a word leads to: "list" leads to many, and "append" to one.
        self._spread = Counter(
            stem for stem, _ in {(stem, id(way.entry)) for way in self._phrasings for stem in way.stems}
        )

    def answer(self, question: str) -> Meaning:
        """The entry that the question's words fit most exactly.

        Of two that fit alike, the one that has those words as its term, and then the one taught later. Without its
        little words and repeats, "list of lists" is "list" too.
        """
        asked = {self._tokenizer.stem(self._respelt(word)) for word in self._asked_words(question)}
        fitting = [way for way in reversed(self._phrasings) if way.stems <= asked]
        if not fitting:
            return Meaning("concept_question", self._lesson_by_notes(question))
        best = max(fitting, key=lambda way: (sum(1 + 1 / self._spread[stem] for stem in way.stems), way.is_term))
        term, definition = (pick(text, self._locale).strip() for text in (best.entry.term, best.entry.definition))
        return Meaning("concept_question", best.lesson, term, definition)

    def _asked_words(self, text: str) -> list[str]:
        """Without the little words, except one that is itself the subject, as `for` may be."""
        subjects = self._tokenizer.mentioned(text)
        return [word for word in words(text.replace("`", " ")) if word not in self._tokenizer.stop_words - subjects]

    def _respelt(self, word: str) -> str:
        if word in self._known or self._tokenizer.stem(word) in self._spread:
            return word
        return self._speller.meant(word) or word

    def _lesson_by_notes(self, question: str) -> str | None:
        index, lessons = self._notes
        scores = index.search(question, range(len(lessons)))
        return lessons[max(scores, key=scores.__getitem__)] if scores else None

    @cached_property
    def _notes(self) -> tuple[KeywordIndex, list[str]]:
        passages = passages_of(self.course, self._locale)
        return KeywordIndex(passages, self._locale), [passage.lesson for passage in passages]


def _glossary(course: Course, locale: str) -> Glossary:
    key = course.id, course.locale_for(locale)
    if key not in _glossaries or _glossaries[key].course is not course:
        _glossaries[key] = Glossary(course, key[1])
    return _glossaries[key]
