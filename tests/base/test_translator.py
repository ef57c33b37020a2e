import re
import string

import pytest

from escola_tui.base.translator import CATALOGUE, LOCALES, area
from escola_tui.cli.main import COMMANDS

AREAS = sorted({path.stem for path in CATALOGUE.glob("*/*.toml")})


def fields(text):
    return {name for _, name, _, _ in string.Formatter().parse(text) if name}


@pytest.mark.parametrize("name", AREAS)
def test_every_message_is_in_both_languages_with_the_same_blanks(name):
    english = {key: fields(text) for key, text in area("en", name).items()}
    for locale in LOCALES:
        assert {key: fields(text) for key, text in area(locale, name).items()} == english


def test_every_key_written_in_the_source_is_in_the_catalogue():
    key = re.compile(rf'(?<![\w/ ]/ )"({"|".join(AREAS)})\.([a-z][a-z_0-9]*)"')
    file_endings = {"toml", "json", "jsonl", "tcss", "py", "js", "md", "csv", "xlsx", "bin", "key", "txt", "log"}
    unknown = [
        f"{path.name}: {match[0]}"
        for path in CATALOGUE.parents[1].rglob("*.py")
        for match in key.finditer(path.read_text(encoding="utf-8"))
        if match[2] not in file_endings and match[2] not in area("en", match[1])
        if match[0].strip('"') not in COMMANDS.values()
    ]
    assert unknown == []
