import copy
from dataclasses import FrozenInstanceError, field, replace

import pytest

from escola_tui.base.frozen import frozen


def classes():
    @frozen
    class Point:
        x: int
        note: str = field(default="", compare=False)

    @frozen
    class Mark(Point):
        size: int = 1

    return Point, Mark


def test_it_behaves_as_a_frozen_dataclass_from_the_first_instance_on():
    point, _ = classes()
    first = point(1, note="first")
    assert first == point(1) == copy.deepcopy(first) != replace(first, x=2)
    assert len({first, point(1)}) == 1
    assert repr(first).endswith("Point(x=1, note='first')")
    assert point.__match_args__ == ("x", "note")
    with pytest.raises(FrozenInstanceError):
        first.x = 2
    with pytest.raises(TypeError):
        point()


def test_a_subclass_has_the_fields_of_a_base_that_was_never_used():
    point, mark = classes()
    assert vars(mark(1, "a", 3)) == {"x": 1, "note": "a", "size": 3}
    assert mark(1) != point(1)
