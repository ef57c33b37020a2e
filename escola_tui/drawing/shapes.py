"""The shapes that a person would see in a picture: squares, stars, circles, lines."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from escola_tui.drawing.picture import Bounds, Dot, Fill, Picture, Point, Stamp, Stroke, Writing, bounds_of

OPEN_KINDS = ("line", "arc", "spiral", "curve", "zigzag", "path")
_POLYGONS = {3: "equilateral", 4: "square", 5: "pentagon", 6: "hexagon", 8: "octagon"}
_FEWEST_SIDES_OF_A_CIRCLE = 12
_NEAR = 0.5
_STRAIGHT_DEGREES = 0.3


@dataclass(frozen=True)
class SeenShape:
    """One thing in a picture."""

    kind: str
    """Its entry in the catalogue is `drawing.shape_<kind>`."""
    points: tuple[Point, ...]
    size: float
    """The side, radius or diameter that its sentence gives. Otherwise its length, which turning it does not change."""
    count: int = 0
    """Of sides, points or strokes."""
    colours: tuple[int, ...] = ()
    """Of its line. There are none if it was only filled."""
    fill: int | None = None
    pen: float = 1
    text: str = ""

    @cached_property
    def bounds(self) -> Bounds:
        return bounds_of(self.points)

    @property
    def centre(self) -> Point:
        if self.kind in ("star", "equilateral", "pentagon", "regular"):
            xs, ys = zip(*self.points, strict=True)
            return sum(xs) / len(xs), sum(ys) / len(ys)
        return self.bounds.centre


def shapes_in(picture: Picture) -> list[SeenShape]:
    """Areas first, then lines, then dots, stamps and text. An area and the line around it are one shape."""
    strokes = [mark for mark in picture.marks if isinstance(mark, Stroke)]
    outlines = [shape for chain in _chains(strokes) for shape in _shapes_along(chain)]
    unfilled = {_outline_key(shape): shape for shape in outlines}
    areas, others = [], []
    for mark in picture.marks:
        match mark:
            case Fill() if len(corners := _corners(mark.points, closed=True)) > 2:
                area = _closed(corners)
                areas.append(replace(unfilled.pop(_outline_key(area), area), fill=mark.colour))
            case Dot():
                others.append(SeenShape("dot", mark.points, mark.width, colours=(mark.colour,)))
            case Stamp():
                others.append(SeenShape("stamp", mark.points, bounds_of(mark.points).width, colours=(mark.colour,)))
            case Writing() if mark.text.strip():
                others.append(SeenShape("text", mark.points, mark.size, colours=(mark.colour,), text=mark.text))
    # A line that an area's edge accounts for, as the two slopes of a roof, is that area's outline.
    for index, area in enumerate(areas if len(areas) * len(unfilled) < 10_000 else ()):
        edges = set(_edges([*area.points, area.points[0]]))
        for key, line in list(unfilled.items()):
            if not area.colours and line.kind in ("line", "path", "arc") and edges.issuperset(_edges(line.points)):
                areas[index] = replace(area, colours=unfilled.pop(key).colours, pen=line.pen)
    return [*areas, *unfilled.values(), *others]


def _rounded(point: Point) -> Point:
    return round(point[0], 1), round(point[1], 1)


def _edges(points: Sequence[Point]) -> Iterator[frozenset[Point]]:
    return map(frozenset, pairwise(map(_rounded, points)))


def _outline_key(shape: SeenShape) -> tuple[str, frozenset[Point]]:
    return shape.kind, frozenset(map(_rounded, shape.points))


def _chains(strokes: list[Stroke]) -> Iterator[list[Stroke]]:
    """The runs of strokes that were drawn without lifting the pen."""
    chain: list[Stroke] = []
    for stroke in strokes:
        if chain and chain[-1].points[-1] != stroke.points[0]:
            yield chain
            chain = []
        chain.append(stroke)
    if chain:
        yield chain


def _shapes_along(chain: list[Stroke]) -> Iterator[SeenShape]:
    """Cut a loop out each time that the pen comes back to where it has been. What is left is an open line."""
    points, drawn_by = [chain[0].points[0]], [chain[0]]
    visited = {_rounded(points[0]): 0}
    for stroke in chain:
        for point in stroke.points[1:]:
            start = visited.get(_rounded(point))
            if start is None:
                visited[_rounded(point)] = len(points)
                points.append(point)
                drawn_by.append(stroke)
                continue
            loop = points[start:]
            if len(corners := _corners(loop, closed=True)) > 2:
                yield _with_pen(_closed(corners), [*drawn_by[start + 1 :], stroke])
            elif len(loop) > 1:  # There and back again.
                yield _with_pen(_open(loop), [stroke])
            for passed in loop[1:]:
                del visited[_rounded(passed)]
            del points[start + 1 :], drawn_by[start + 1 :]
    if len(points) > 1:
        yield _with_pen(_open(points), drawn_by[1:])


def _with_pen(shape: SeenShape, strokes: list[Stroke]) -> SeenShape:
    colours = tuple(dict.fromkeys(stroke.colour for stroke in strokes))
    return replace(shape, colours=colours, pen=max(stroke.width for stroke in strokes))


def _turn(before: Point, at: Point, after: Point) -> float:
    """In degrees, to the left."""
    came, goes = math.atan2(at[1] - before[1], at[0] - before[0]), math.atan2(after[1] - at[1], after[0] - at[0])
    return (math.degrees(goes - came) + 180) % 360 - 180


def _turns(points: Sequence[Point]) -> list[float]:
    return [_turn(*three) for three in zip(points, points[1:], points[2:], strict=False)]


def _corners(points: Sequence[Point], *, closed: bool) -> list[Point]:
    """The points at which the line turns, and the ends of an open one."""
    apart = [points[0], *(point for before, point in pairwise(points) if point != before)]
    if closed and len(apart) > 1 and math.dist(apart[0], apart[-1]) < _NEAR:
        apart.pop()
    around = [apart[-1], *apart, apart[0]] if closed else apart
    corners = [at for at, turn in zip(around[1:], _turns(around), strict=False) if abs(turn) > _STRAIGHT_DEGREES]
    return corners if closed else [apart[0], *corners, apart[-1]]


def _are_alike(numbers: Sequence[float], within: float) -> bool:
    return max(numbers) - min(numbers) <= within


def _closed(corners: list[Point]) -> SeenShape:
    sides = [math.dist(*pair) for pair in pairwise([*corners, corners[0]])]
    turns = _turns([corners[-1], *corners, corners[0]])
    count, bounds = len(corners), bounds_of(corners)
    radii = [math.dist(corner, bounds.centre) for corner in corners]
    is_even = _are_alike(sides, _NEAR)
    is_regular = is_even and _are_alike(turns, 2)
    laps = round(abs(sum(turns)) / 360)
    size = sides[0]
    if count >= _FEWEST_SIDES_OF_A_CIRCLE and laps == 1 and _are_alike(radii, 0.06 * max(radii)):
        kind, size = "circle", sum(radii) / count
    elif is_regular and laps > 1:
        kind, size = "star", 2 * max(radii)
    elif is_regular:
        kind = _POLYGONS.get(count, "regular")
    elif is_even and count >= 8 and count % 2 == 0 and all(one * next_ < 0 for one, next_ in pairwise(turns)):
        kind, count = "star", count // 2
    elif count == 4 and all(abs(abs(turn) - 90) < 1 for turn in turns):
        kind, size = "rectangle", sum(sides)
    elif count == 4 and is_even:
        kind = "rhombus"
    elif count == 3:
        kind, size = "triangle", sum(sides)
    else:
        kind, size = "curved" if _is_curved(turns) else "polygon", sum(sides)
    return SeenShape(kind, tuple(corners), size, count)


def _is_curved(turns: list[float]) -> bool:
    return len(turns) > 2 and sum(abs(turn) < 31 for turn in turns) > len(turns) / 2


def _open(points: list[Point]) -> SeenShape:
    corners = _corners(points, closed=False)
    sides, turns = [math.dist(*pair) for pair in pairwise(corners)], _turns(corners)
    one_way = all(turn > 0 for turn in turns) or all(turn < 0 for turn in turns)
    size = sum(sides)
    if not turns:
        kind = "line"
    elif _is_curved(turns) and one_way and _are_alike(sides, 0.1) and _are_alike(turns, 2):
        kind, size = "arc", sides[0] / 2 / math.sin(math.radians(abs(sum(turns)) / len(turns) / 2))
    elif one_way and abs(sum(turns)) > 450 and not (_are_alike(sides, _NEAR) and _are_alike(turns, 2)):
        kind = "spiral"
    elif _is_curved(turns):
        kind = "curve"
    elif len(turns) > 2 and all(one * next_ < 0 for one, next_ in pairwise(turns)):
        kind = "zigzag"
    else:
        kind = "path"
    return SeenShape(kind, tuple(corners), size, len(sides))
