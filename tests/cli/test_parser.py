import re

import pytest

from escola_tui.cli.main import COMMANDS, main

ENGLISH = re.compile(r"usage:|error:|options:|arguments?\b|show this help|invalid|expected|required")


def ends(arguments, capsys):
    with pytest.raises(SystemExit) as ended:
        main(["--lang", "pt-BR", *arguments.split()])
    printed = capsys.readouterr()
    return ended.value.code, printed.out + printed.err


@pytest.mark.parametrize("command", ["", *COMMANDS, "class note", "course check"])
def test_help_is_wholly_in_the_language_asked_for(command, capsys):
    status, text = ends(f"{command} --help", capsys)
    assert status == 0 and text.startswith("uso:") and "opções:" in text
    assert not ENGLISH.search(text)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--nada", "argumentos desconhecidos: --nada"),
        ("schema", "falta informar: name"),
        ("schema x", "name não aceita 'x'"),
        ("judge", "informe um destes: --batch"),
        ("judge --batch a --is-tool-call", "--is-tool-call não pode ser usado junto com --batch"),
        ("judge --is-tool-call=1", "--is-tool-call não leva valor"),
        ("--course", "--course precisa de um valor"),
        ("--timeout já", "--timeout precisa de um número, e recebeu 'já'"),
        ("--p", "--p pode ser mais de uma opção"),
        ("class note", "escola class note: erro: falta informar"),
    ],
)
def test_a_wrong_command_line_is_explained_in_that_language_with_status_2(arguments, cause, capsys):
    status, text = ends(arguments, capsys)
    assert status == 2 and cause in text
    assert not ENGLISH.search(text)
