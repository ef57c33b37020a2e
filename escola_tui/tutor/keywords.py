"""Keyword search over passages: SQLite's FTS5 and BM25, in memory."""

import difflib
import sqlite3
import threading
from collections.abc import Collection, Sequence

from escola_tui.tutor.terms import Terms

MAX_QUERY_WORDS = 64


class KeywordIndex:
    def __init__(self, entries: Sequence[tuple[str, str]], locale: str) -> None:
        """Each entry is a heading and a body, and is known by its position."""
        self._terms = Terms(locale)
        self._lock = threading.Lock()
        self._words: set[str] = set()
        self._db = sqlite3.connect(":memory:", check_same_thread=False)
        self._db.execute("CREATE VIRTUAL TABLE notes USING fts5(head, body, tokenize='unicode61 remove_diacritics 2')")
        for position, entry in enumerate(entries):
            columns = [self._terms.words(text) for text in entry]
            self._words.update(*columns)
            stems = [" ".join(map(self._terms.stem, words)) for words in columns]
            self._db.execute("INSERT INTO notes(rowid, head, body) VALUES (?, ?, ?)", (position, *stems))
        self._stems = {self._terms.stem(word) for word in self._words}

    def search(self, query: str, among: Collection[int]) -> dict[int, float]:
        """The entries that match, best first, with their scores."""
        with self._lock:
            words = [word for word in self._terms.words(query) if word not in self._terms.stop_words]
            stems = {self._known(word) for word in words[:MAX_QUERY_WORDS]} - {""}
            if not stems:
                return {}
            rows = self._db.execute(
                "SELECT rowid, -bm25(notes, 3, 1) FROM notes WHERE notes MATCH ? ORDER BY 2 DESC",
                (" OR ".join(f'"{stem}"' for stem in sorted(stems)),),
            )
            return {position: score for position, score in rows if position in among}

    def _known(self, word: str) -> str:
        if (stem := self._terms.stem(word)) in self._stems:
            return stem
        meant = difflib.get_close_matches(word, self._words, n=1, cutoff=0.8)
        return self._terms.stem(meant[0]) if meant else ""
