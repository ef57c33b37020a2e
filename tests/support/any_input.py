"""Strategies and checks that the property tests of readers share."""

from hypothesis import strategies as st

from escola_tui.base.errors import EscolaError
from escola_tui.base.translator import LOCALES, Translator

SAYS = [Translator(locale) for locale in LOCALES]
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=4,
)


def texts_of(*pieces, most=8):
    """Texts made of the pieces that mean something to a reader, which random letters seldom are, or any text."""
    return st.lists(st.sampled_from(pieces), max_size=most).map("".join) | st.text(max_size=most)


def result_or_sentence(read, *arguments):
    """Return the result, or None for an error that has a sentence in every language. Any other error fails."""
    try:
        return read(*arguments)
    except EscolaError as error:
        assert all(error.sentence(say) for say in SAYS)
        return None


def with_part(whole, path, value):
    """The same nested data, with the part that a path of numbers leads to replaced."""
    if not (path and whole and isinstance(whole, list | dict)):
        return value
    key = list(whole if isinstance(whole, dict) else range(len(whole)))[path[0] % len(whole)]
    changed = whole.copy()
    changed[key] = with_part(whole[key], path[1:], value)
    return changed
