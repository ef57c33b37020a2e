"""What is wrong with a drawing, in the student's words."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from escola_tui.base.translator import Translator
from escola_tui.drawing.comparison import (
    Comparison,
    Mismatch,
    ink_bounds,
    same_colour,
    same_picture,
    unmatched_text,
    wrong_pen,
)
from escola_tui.drawing.description import colour_name, place_text, shape_name, shape_text
from escola_tui.drawing.picture import Bounds, Dot, Picture, Point, Writing, bounds_of
from escola_tui.drawing.shapes import OPEN_KINDS, SeenShape, shapes_in

_MOST_MISMATCHES = 3000
_MOST_SHAPES = 150
_PLACES_TRIED = 30
_NEAR = 3
_MIRRORS: tuple[Callable[[float, float], Point], ...] = (lambda x, y: (x, -y), lambda x, y: (-x, y))
_TURNS: tuple[Callable[[float, float], Point], ...] = (
    lambda x, y: (-y, x),
    lambda x, y: (y, -x),
    lambda x, y: (-x, -y),
)


def difference(expected: Picture, got: Picture, say: Translator) -> str:
    """The first thing to put right, or "" if the pictures are the same."""
    if same_picture(expected, got):
        return ""
    if "cut" in got.notes:
        return say("drawing.endless")
    if expected.marks and not got.marks:
        return say("drawing.nothing_drawn")
    if not same_colour(expected.background, got.background):
        return say("drawing.wrong_background", **_colour_names(expected.background, got.background, say))
    if pen := wrong_pen(expected, got):
        return _pen_text(*pen, say)
    return _of_the_whole(expected, got, say) or _of_a_part(expected, got, say) or _of_the_text(expected, got, say)


def _of_the_whole(expected: Picture, got: Picture, say: Translator) -> str:
    """The sentence for a drawing that would be right if it were mirrored, moved, turned or resized."""
    wanted, drawn = ink_bounds(expected), ink_bounds(got)

    def is_right_after(change: Callable[[float, float], Point], factor: float = 1) -> bool:
        marks = [mark._replace(points=tuple(change(*point) for point in mark.points)) for mark in got.marks]
        marks = [mark._replace(width=mark.width * factor) if isinstance(mark, Dot) else mark for mark in marks]
        changed = Picture(tuple(marks), got.background)
        return _coincide(wanted, ink_bounds(changed)) and same_picture(expected, changed)

    if any(map(is_right_after, _MIRRORS)):
        return say("drawing.mirrored")
    (x, y), (own_x, own_y) = wanted.centre, drawn.centre
    if is_right_after(lambda across, up: (across + x - own_x, up + y - own_y)):
        return say("drawing.all_moved", move=_move_text(drawn.centre, wanted.centre, say))
    if any(map(is_right_after, _TURNS)):
        return say("drawing.turned")
    factor = max(wanted.width, wanted.height) / max(drawn.width, drawn.height, 1)
    if is_right_after(lambda across, up: (x + (across - own_x) * factor, y + (up - own_y) * factor), factor):
        sizes = [say("drawing.size", width=round(it.width), height=round(it.height)) for it in (wanted, drawn)]
        return say("drawing.all_resized", expected=sizes[0], got=sizes[1])
    return ""


def _of_a_part(expected: Picture, got: Picture, say: Translator) -> str:
    comparison = Comparison(expected, got)
    found = list(comparison.mismatches(1 + len(comparison.different_pixels) // _MOST_MISMATCHES))
    found = found or list(comparison.mismatches())
    missing, extra = [it for it in found if it.is_missing], [it for it in found if it.got != expected.background]
    wanted_shapes, drawn_shapes = shapes_in(expected)[:_MOST_SHAPES], shapes_in(got)[:_MOST_SHAPES]
    lacking = [shape for shape in wanted_shapes if not _has_copy(shape, drawn_shapes)]
    spare = [shape for shape in drawn_shapes if not _has_copy(shape, wanted_shapes)]
    lost_colours = [it.expected for it in missing]
    wanted = _shape_at(missing, lost_colours, lacking, comparison.slack)
    drawn = _shape_at(extra, [it.got for it in extra], spare, comparison.slack)
    if wanted and (text := _against_its_like(wanted, spare, missing, say)):
        return text
    if drawn and drawn.fill is not None and (twin := _twin(drawn, lacking)) and twin.fill is None:
        return say("drawing.filled_extra", shape=shape_text(drawn, say))
    if not wanted and drawn:
        missing = [it for it in missing if it.got == expected.background]  # The rest is under what is extra.
    elif not wanted and (hidden := _shape_at(missing, lost_colours, wanted_shapes, comparison.slack)):
        return say("drawing.covered", shape=shape_text(hidden, say))
    sentences = []
    if missing:
        sentences.append(_part_text("missing", wanted, missing, comparison.slack, say))
    # What shows through where something is missing is not extra.
    if extra := [it for it in extra if not it.is_missing or drawn]:
        sentences.append(_part_text("extra", drawn, extra, comparison.slack, say))
        if not missing and drawn and drawn.kind in ("line", "path"):
            sentences.append(say("drawing.lift_pen"))
    return " ".join(sentences)


def _against_its_like(wanted: SeenShape, spare: list[SeenShape], missing: list[Mismatch], say: Translator) -> str:
    """The sentence for a shape that the student did draw, but in another colour, place or size."""
    twin = _twin(wanted, spare)
    if twin and wanted.fill is not None and twin.fill is None:
        return say("drawing.not_filled", shape=shape_text(wanted, say))
    if twin and twin.pen != wanted.pen and twin.colours == wanted.colours != ():
        return _pen_text(wanted.colours[0], wanted.pen, twin.pen, say)
    if twin:
        own = [it for it in missing if it.expected in (wanted.fill, *wanted.colours)]
        own = [it for it in own if wanted.bounds.grown(_reach(wanted) + _NEAR).holds(it.point)] or missing
        pair = Counter((it.expected, it.got) for it in own).most_common(1)[0][0]
        places = [it.point for it in own if (it.expected, it.got) == pair]
        place = place_text(places[len(places) // 2])
        return say("drawing.wrong_colour", shape=shape_name(wanted, say), place=place, **_colour_names(*pair, say))
    alike = [shape for shape in spare if shape.kind == wanted.kind and shape.kind not in ("path", "polygon")]
    if not alike:
        return ""
    nearest = min(alike, key=lambda shape: math.dist(shape.centre, wanted.centre))
    if shape_name(nearest, say) != shape_name(wanted, say):
        return say("drawing.resized", expected=shape_name(wanted, say), got=shape_name(nearest, say))
    if math.dist(nearest.centre, wanted.centre) > 1 and math.dist(_span(nearest), _span(wanted)) < _NEAR:
        move = _move_text(nearest.centre, wanted.centre, say)
        return say("drawing.moved", shape=shape_text(nearest, say), move=move)
    return ""


def _part_text(key: str, shape: SeenShape | None, places: list[Mismatch], slack: float, say: Translator) -> str:
    """Name the shape if the whole of it is missing or extra. Otherwise say where."""
    around = shape.bounds.grown(_reach(shape) + slack) if shape else None
    area = bounds_of(it.point for it in places if around is None or around.holds(it.point))
    if shape and all(map(area.grown(2 * slack + shape.pen).holds, shape.points)):
        return say(f"drawing.{key}", shape=shape_text(shape, say))
    start, end = place_text((area.left, area.bottom)), place_text((area.right, area.top))
    if shape and key == "missing":
        return say("drawing.missing_from", shape=shape_text(shape, say), start=start, end=end)
    return say(f"drawing.{key}_part", start=start, end=end)


def _of_the_text(expected: Picture, got: Picture, say: Translator) -> str:
    def told(writing: Writing) -> str:
        return shape_text(shapes_in(replace(expected, marks=(writing,)))[0], say)

    found = {"missing": unmatched_text(expected, got), "extra": unmatched_text(got, expected)}
    sentences = [say(f"drawing.{key}", shape=told(writing)) for key, writing in found.items() if writing]
    return " ".join(sentences) or say("drawing.wrong")


def _shape_at(places: list[Mismatch], colours: list[int], shapes: list[SeenShape], slack: float) -> SeenShape | None:
    """The shape that accounts for most of these places. Of two that account for as many, the smaller."""
    step = 1 + len(places) // _PLACES_TRIED
    tried = list(zip(places[::step], colours[::step], strict=True))

    def score(shape: SeenShape) -> tuple[int, float]:
        around = shape.bounds.grown(_reach(shape) + slack)
        inside = [(place.point, colour) for place, colour in tried if around.holds(place.point)]
        count = sum(
            colour == shape.fill or (colour in shape.colours and _is_on(point, shape, slack))
            for point, colour in inside
        )
        return count, -around.width * around.height

    best = max((shape for shape in shapes if shape.kind != "text"), key=score, default=None)
    return best if best and score(best)[0] else None


def _is_on(point: Point, shape: SeenShape, slack: float) -> bool:
    if shape.kind in ("dot", "stamp"):
        return True
    corners = shape.points if shape.kind in OPEN_KINDS else (*shape.points, shape.points[0])
    return any(_distance(point, start, end) <= _reach(shape) + slack for start, end in pairwise(corners))


def _distance(point: Point, start: Point, end: Point) -> float:
    across, up = end[0] - start[0], end[1] - start[1]
    along = ((point[0] - start[0]) * across + (point[1] - start[1]) * up) / (across**2 + up**2 or 1)
    along = min(1, max(0, along))
    return math.dist(point, (start[0] + along * across, start[1] + along * up))


def _reach(shape: SeenShape) -> float:
    """How far its ink goes beyond its points."""
    return (shape.size if shape.kind == "dot" else shape.pen) / 2


def _span(shape: SeenShape) -> Point:
    return shape.bounds.width, shape.bounds.height


def _twin(shape: SeenShape, others: list[SeenShape]) -> SeenShape | None:
    """The shape of the same kind, size and place, whatever its colours."""
    bounds = shape.bounds.grown(_reach(shape))
    alike = (it for it in others if it.kind == shape.kind and _coincide(bounds, it.bounds.grown(_reach(it))))
    return next((it for it in alike if math.dist(it.centre, shape.centre) < _NEAR), None)


def _has_copy(shape: SeenShape, others: list[SeenShape]) -> bool:
    looks = shape.fill, shape.colours, shape.pen
    is_plain = len(shape.colours) < 2  # Otherwise its colours may change in other places.
    return is_plain and _twin(shape, [it for it in others if (it.fill, it.colours, it.pen) == looks]) is not None


def _coincide(one: Bounds, other: Bounds) -> bool:
    return all(abs(first - second) <= _NEAR for first, second in zip(one, other, strict=True))


def _pen_text(colour: int, expected: float, got: float, say: Translator) -> str:
    return say("drawing.wrong_pen", colour=colour_name(colour, say), expected=f"{expected:g}", got=f"{got:g}")


def _move_text(start: Point, end: Point, say: Translator) -> str:
    across, up = round(end[0] - start[0]), round(end[1] - start[1])
    moves = {"right": across, "left": -across, "up": up, "down": -up}
    return say.join([say(f"drawing.move_{way}", steps=steps) for way, steps in moves.items() if steps > 0])


def _colour_names(expected: int, got: int, say: Translator) -> dict[str, str]:
    """Their names, with their numbers if one word covers both."""
    colours = {"expected": expected, "got": got}
    names = {key: colour_name(colour, say) for key, colour in colours.items()}
    if names["expected"] == names["got"]:
        return {key: f"{names[key]} (#{colour:06x})" for key, colour in colours.items()}
    return names
