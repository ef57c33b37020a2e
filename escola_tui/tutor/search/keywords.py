"""Keyword search over passages: SQLite's FTS5 and BM25, in memory, and a test of whether the best match is any good."""

import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from escola_tui.tutor.search.passages import Passage
from escola_tui.tutor.search.spelling import Speller
from escola_tui.tutor.search.tokenizer import Tokenizer, words

# Where a word stands in a passage: its weight in BM25, and how surely it shows what the passage is about.
# Examples are about pizzas and football, so a word of theirs says little.
_COLUMNS = {
    "lesson": (3.0, 1.0),
    "marked": (2.0, 1.0),
    "title": (2.5, 0.7),
    "topics": (4.0, 0.5),
    "prose": (1.0, 0.5),
    "code": (0.4, 0.3),
}
_ENOUGH = 0.45
_ENOUGH_IN_A_CLAUSE = 0.8
_FOREIGN_WORD = 0.54  # counts against a question, as the lessons searched never use it
_OTHER_WORD = 0.08
_RESPELT = 0.95
_SYNONYM = 0.85
_WHOLE_LESSON = 0.6
_PROJECT = 0.6  # It uses what other lessons explain.
_NAMED = 1.6  # BM25 counts little for one more mention, so a word that many lessons use needs this to find its own.

_FENCED = re.compile(r"^(`{3,}|~{3,}).*?\n(.*?)^\1", re.DOTALL | re.MULTILINE)
_INLINE = re.compile(r"`([^`\n]+)`|\*\*([^*`]+)\*\*")
_CLAUSE_END = re.compile(r"[.,;?!]+\s+|\n+")
_STRING = re.compile(r"\"[^\"]*\"|'[^']*'")


class KeywordIndex:
    """A full-text index of passages, each known by its position. Not for two threads at once."""

    def __init__(self, passages: Sequence[Passage], locale: str) -> None:
        self._tokenizer = Tokenizer(locale)
        self._lesson_of = [passage.lesson for passage in passages]
        self._weight_of = [_PROJECT if passage.is_project else 1.0 for passage in passages]
        self._aboutness: dict[str, dict[int, float]] = defaultdict(dict)
        self._title_stems = {
            passage.lesson: set(map(self._tokenizer.stem, self._tokenizer.of_prose(passage.lesson_title)))
            for passage in passages
        }
        self._db = sqlite3.connect(":memory:", check_same_thread=False)
        self._db.execute(f"CREATE VIRTUAL TABLE notes USING fts5({', '.join(_COLUMNS)})")
        counts: Counter[str] = Counter(self._tokenizer.stop_words)
        for position, passage in enumerate(passages):
            columns = self._columns(passage)
            counts.update(word for column in columns for word in column)
            self._add(position, [[self._tokenizer.stem(word) for word in column] for column in columns])
        self._synonyms: dict[str, set[str]] = defaultdict(set)
        for group in self._tokenizer.synonyms:
            counts.update(group)
            stems = set(map(self._tokenizer.stem, group))
            for stem in stems:
                self._synonyms[stem] |= stems
        self._speller = Speller(counts)

    def search(self, query: str, among: Collection[int]) -> dict[int, float]:
        """The scores of the passages that match, or none at all if the question is about something else."""
        scores: dict[int, float] = defaultdict(float)
        by_lesson: dict[str, float] = defaultdict(float)
        asked = self._asked(query)
        for readings in asked:
            best_in_lesson: dict[str, float] = defaultdict(float)
            for position, score in self._matches(readings, among).items():
                scores[position] += score
                lesson = self._lesson_of[position]
                best_in_lesson[lesson] = max(best_in_lesson[lesson], score)
            for lesson, score in best_in_lesson.items():
                by_lesson[lesson] += score
        # A question may come wrapped in a story, whose words are all foreign.
        clauses = (self._evidence(self._asked(clause), scores) for clause in _CLAUSE_END.split(query))
        if self._evidence(asked, scores) < _ENOUGH and all(found < _ENOUGH_IN_A_CLAUSE for found in clauses):
            return {}
        return {
            at: self._weight_of[at] * (score + _WHOLE_LESSON * by_lesson[self._lesson_of[at]])
            for at, score in scores.items()
        }

    def _columns(self, passage: Passage) -> list[list[str]]:
        code = " ".join(block for _, block in _FENCED.findall(passage.text))
        prose = _FENCED.sub("", passage.text)
        inline = _INLINE.findall(f"{passage.title}\n{prose}")
        of_prose = self._tokenizer.of_prose
        marked = [word for span, bold in inline for word in (*words(_STRING.sub(" ", span)), *of_prose(bold))]
        prose = _INLINE.sub(r" \1 \2 ", prose)
        return [of_prose(passage.lesson_title), marked, *map(of_prose, (passage.title, passage.topics, prose, code))]

    def _add(self, position: int, columns: list[list[str]]) -> None:
        self._db.execute(
            f"INSERT INTO notes(rowid, {', '.join(_COLUMNS)}) VALUES (?{', ?' * len(_COLUMNS)})",
            (position, *map(" ".join, columns)),
        )
        for stems, (_, aboutness) in zip(columns, _COLUMNS.values(), strict=True):
            for stem in stems:
                self._aboutness[stem].setdefault(position, aboutness * self._weight_of[position])

    def _asked(self, query: str) -> list[dict[str, float]]:
        """For each word of the question, the stems that it may stand for, with the weight of each."""
        keywords = sorted(
            word for word in self._tokenizer.mentioned(query) if self._tokenizer.stem(word) in self._aboutness
        )
        asked = {}
        for word in dict.fromkeys((*keywords, *self._tokenizer.of_question(query))):
            stem, weight = self._tokenizer.stem(word), 1.0
            if stem not in self._aboutness and stem not in self._synonyms and (meant := self._speller.meant(word)):
                if meant in self._tokenizer.stop_words:
                    continue
                stem, weight = self._tokenizer.stem(meant), _RESPELT
            asked[stem] = dict.fromkeys(self._synonyms.get(stem, ()), weight * _SYNONYM) | {stem: weight}
        return list(asked.values())

    def _matches(self, readings: dict[str, float], among: Collection[int]) -> dict[int, float]:
        weights = ", ".join(str(weight) for weight, _ in _COLUMNS.values())
        found: dict[int, float] = {}
        for stem, weight in readings.items():
            rows = self._db.execute(f"SELECT rowid, -bm25(notes, {weights}) FROM notes(?)", (f'"{stem}"',))
            for at, score in rows:
                if at in among:
                    named = _NAMED if stem in self._title_stems[self._lesson_of[at]] else 1
                    found[at] = max(found.get(at, 0), weight * named * score)
        return found

    def _evidence(self, asked: list[dict[str, float]], candidates: Collection[int]) -> float:
        """How surely one of the candidates is about what was asked."""
        evidence = dict.fromkeys(candidates, 0.0)
        for readings in asked:
            aboutness = {
                at: max(weight * self._aboutness.get(stem, {}).get(at, 0) for stem, weight in readings.items())
                for at in candidates
            }
            against = _OTHER_WORD if any(aboutness.values()) else _FOREIGN_WORD
            for at in candidates:
                evidence[at] += aboutness[at] or -against
        return max(evidence.values(), default=0)
