import tomli

from escola_tui.curriculum.loader import built_in_courses
from escola_tui.curriculum.toml_lines import lines_of
from tests.support.command import SAMPLE_COURSE

TRICKY = '''\
a = """
b = 1 # "" \\""" [[c]]
"""  # d = 2
"e f".g = [ 1.5,
  # [
  { h = 1979-05-27 07:32:00Z, i = ['#', "]"] },
]
[[j]]
[[j.k]]
[[j]]
[[ j.k ]]
[j.k.l]
m = \'\'\'it's\'\'\'\''''


def locations(value, at=()):
    items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    return {found for key, item in items for found in ((*at, key), *locations(item, (*at, key)))}


def test_strings_and_comments_hide_what_looks_like_keys():
    lines = lines_of(TRICKY)
    assert lines.keys() == locations(tomli.loads(TRICKY))
    assert (lines["e f", "g", 1, "i", 1], lines["j", 1], lines["j", 1, "k", 0, "l", "m"]) == (6, 10, 13)


def test_every_value_of_real_lessons_has_a_line():
    for folder in (SAMPLE_COURSE, *built_in_courses()):
        for path in folder.rglob("*.toml"):
            text = path.read_text(encoding="utf-8")
            assert lines_of(text).keys() == locations(tomli.loads(text)), path
