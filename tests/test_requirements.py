import tomllib

import pytest
from packaging.requirements import Requirement

from tests.support.command import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


@pytest.mark.parametrize(("machine", "is_held"), [("x86_64", True), ("arm64", False)])
def test_only_an_intel_mac_is_held_to_the_last_cryptography_with_a_wheel_for_it(machine, is_held):
    mac = {"sys_platform": "darwin", "platform_machine": machine}
    needs = [need for need in map(Requirement, PROJECT["dependencies"]) if need.name == "cryptography"]
    assert any(need.marker.evaluate(mac) and "49.0" not in need.specifier for need in needs) == is_held
