import pytest

from escola_tui.base.file_names import is_reserved, portable
from escola_tui.study.portfolio import write_portfolio
from escola_tui.ui.teacher.own_files import file_name


@pytest.mark.parametrize(("name", "safe"), [("aux.py", "aux_.py"), ("CON", "CON_"), ("com1.a.b", "com1_.a.b")])
def test_a_name_that_is_a_device_on_windows_gets_a_mark(name, safe):
    assert is_reserved(name) and portable(name) == safe and not is_reserved(safe)


@pytest.mark.parametrize("name", ["auxiliar.py", "conta.py", "com10", "meu-aux.py"])
def test_any_other_name_stays(name):
    assert not is_reserved(name) and portable(name) == name


def test_a_portfolio_and_a_proposed_name_can_be_carried_to_windows(tmp_path):
    list(write_portfolio(tmp_path, {"nul/aux.py": b"pass"}))
    assert (tmp_path / "nul_" / "aux_.py").read_bytes() == b"pass"
    assert [file_name(name) for name in ("Aux", '1º B: "manhã"/tarde?')] == ["Aux_", "1B-manhã-tarde"]
