import pytest
from hypothesis import given
from hypothesis import strategies as st

from escola_tui.base.text import clean, decode


@pytest.mark.parametrize(
    ("given_text", "kept"),
    [
        ("\x1b[31mred\x1b[0m", "red"),
        ("\x1b]0;title\x07xs[i] [/]", "xs[i] [/]"),
        ("a\r\nb\rc\td\0", "a\nb\nc\td"),
        ("e\u0301", "é"),
        ("\x1b]never ends\nnext line", "]never ends\nnext line"),
    ],
)
def test_escapes_and_controls_go_and_the_text_stays(given_text, kept):
    assert clean(given_text) == kept


@given(st.text(st.one_of(st.sampled_from("\x1b[];0m\x9b\r\ud800"), st.characters())))
def test_cleaned_text_is_safe_to_print_and_to_store(text):
    assert all(c in "\n\t" or not (c < " " or "\x7f" <= c <= "\x9f") for c in clean(text).encode().decode())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_a_file_reads_the_same_however_it_was_saved(encoding):
    assert decode("João\r\nAna\r".encode(encoding)) == "João\nAna\n"
