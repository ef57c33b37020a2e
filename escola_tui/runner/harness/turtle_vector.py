"""The turtle's positions and directions."""

import math

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Vec2D(tuple[float, float]):
    """A position, which can be added, scaled and turned."""

    def __new__(cls, x: float, y: float) -> "Vec2D":
        return tuple.__new__(cls, (x, y))

    def __getnewargs__(self) -> "Any":
        return tuple(self)

    def __add__(self, other: "Any") -> "Any":
        return Vec2D(self[0] + other[0], self[1] + other[1])

    def __sub__(self, other: "Any") -> "Any":
        return Vec2D(self[0] - other[0], self[1] - other[1])

    def __mul__(self, other: "Any") -> "Any":
        if isinstance(other, Vec2D):
            return self[0] * other[0] + self[1] * other[1]
        return Vec2D(self[0] * other, self[1] * other)

    __rmul__ = __mul__

    def __neg__(self) -> "Vec2D":
        return Vec2D(-self[0], -self[1])

    def __abs__(self) -> float:
        return math.hypot(*self)

    def __repr__(self) -> str:
        return f"({self[0]:z.2f},{self[1]:z.2f})"

    def rotate(self, angle: float) -> "Vec2D":
        cos, sin = direction(angle)
        return Vec2D(self[0] * cos - self[1] * sin, self[0] * sin + self[1] * cos)


def direction(degrees: float) -> tuple[float, float]:
    """The cosine and the sine, exact at right angles."""
    if degrees % 90 == 0:
        return ((1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0))[int(degrees % 360 // 90)]
    return math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
