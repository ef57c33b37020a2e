"""A picture in words, for someone who cannot see it."""

import colorsys
import math
from collections.abc import Sequence

from escola_tui.base.translator import Translator
from escola_tui.drawing.picture import WHITE, Bounds, Picture, Point, bounds_of
from escola_tui.drawing.shapes import OPEN_KINDS, SeenShape, shapes_in

_MOST_LINES = 12
_MOST_NAMED = 4
_LONGEST_TEXT = 80
# Each hue's name holds up to this angle.
_HUES = (
    (12, "red"), (45, "orange"), (68, "yellow"), (165, "green"), (190, "cyan"), (258, "blue"), (305, "purple"),
    (342, "pink"), (361, "red"),
)  # fmt: skip
_PLACES = (("bottom_left", "bottom", "bottom_right"), ("left", "middle", "right"), ("top_left", "top", "top_right"))


def describe(picture: Picture, say: Translator) -> str:
    """The size of the whole, and then a line for each shape or for each family of like shapes."""
    shapes = shapes_in(picture)
    bounds = bounds_of(corner for shape in shapes for corner in _extent(shape))
    if shapes:
        lines = [say("drawing.whole", width=round(bounds.width), height=round(bounds.height))]
    else:
        lines = [say("drawing.blank")]
    if picture.background != WHITE:
        lines[0] += " " + say("drawing.background", colour=colour_name(picture.background, say))
    families = _families(shapes)
    lines += [f"- {_family_text(family, bounds, len(families) > 1, say)}" for family in families[:_MOST_LINES]]
    if rest := sum(map(len, families[_MOST_LINES:])):
        lines.append(f"- {say('drawing.more', count=rest)}")
    if picture.turtles and not shapes:
        places = dict.fromkeys(place_text(bounds_of(part.points).centre) for part in picture.turtles)
        lines.append(say("drawing.turtles", count=len(places), places=say.join(list(places)[:_MOST_LINES])))
    return "\n".join([*lines, *note_texts(picture, say)])


def note_texts(picture: Picture, say: Translator) -> list[str]:
    return [say(f"drawing.note_{note}") for note in picture.notes]


def shape_text(shape: SeenShape, say: Translator) -> str:
    """Its kind, size, colours and place."""
    return ", ".join([shape_name(shape, say), *_looks([shape], say), _where(shape, say)])


def shape_name(shape: SeenShape, say: Translator) -> str:
    """Its kind and size, as `a square of side 100`."""
    width, height = shape.bounds.width, shape.bounds.height
    if shape.kind == "rectangle":
        sides = math.dist(*shape.points[:2]), math.dist(*shape.points[1:3])
        width, height = sorted(sides, reverse=width > height)
    values = {"size": round(shape.size), "width": round(width), "height": round(height), "sides": shape.count}
    return say(f"drawing.shape_{shape.kind}", text=_short_text(shape.text), **values)


def _short_text(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _LONGEST_TEXT else f"{line[:_LONGEST_TEXT]}…"


def place_text(point: Point) -> str:
    return f"({round(point[0])}, {round(point[1])})"


def colour_name(colour: int, say: Translator) -> str:
    """The everyday word that is nearest."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*(part / 255 for part in colour.to_bytes(3)))
    if lightness < 0.08 or lightness > 0.96:
        return say("drawing.colour_black" if lightness < 0.5 else "drawing.colour_white")
    name = "grey" if saturation < 0.12 else next(name for limit, name in _HUES if hue * 360 < limit)
    if lightness < 0.48 and (name == "orange" or (name == "red" and saturation < 0.65)):
        return say("drawing.colour_brown")
    if name == "orange" and lightness > 0.78:
        return say("drawing.colour_beige")
    if name == "red" and lightness > 0.78:
        return say("drawing.colour_pink")
    word = say(f"drawing.colour_{name}")
    if lightness > 0.7:
        return say("drawing.light", colour=word)
    is_dark = lightness < (0.23 if name in ("green", "purple") else 0.35)
    return say("drawing.dark", colour=word) if is_dark else word


def colours_text(colours: Sequence[int], say: Translator) -> str:
    names = list(dict.fromkeys(colour_name(colour, say) for colour in dict.fromkeys(colours)))
    return say.join(names) if len(names) <= _MOST_NAMED else say("drawing.many_colours")


def _extent(shape: SeenShape) -> tuple[Point, Point]:
    left, bottom, right, top = shape.bounds.grown(shape.size / 2 if shape.kind == "dot" else 0)
    return (left, bottom), (right, top)


def _families(shapes: list[SeenShape]) -> list[list[SeenShape]]:
    """Shapes of one kind are told together once there are too many to tell one by one."""
    by_kind: dict[tuple[str, bool], list[SeenShape]] = {}
    for shape in shapes:
        by_kind.setdefault((shape.kind, shape.fill is None), []).append(shape)
    families = []
    for (kind, _), alike in by_kind.items():
        is_told_apart = len(alike) <= _MOST_NAMED or kind == "text"
        families += [[shape] for shape in alike] if is_told_apart else [alike]
    return families


def _family_text(family: list[SeenShape], whole: Bounds, has_company: bool, say: Translator) -> str:
    bounds = bounds_of(point for shape in family for point in shape.points)
    if len(family) == 1:
        text = shape_text(family[0], say)
    else:
        by_size = sorted(family, key=lambda shape: shape.size)
        smallest, largest = shape_name(by_size[0], say), shape_name(by_size[-1], say)
        key = "drawing.copies" if by_size[-1].size - by_size[0].size < 1 else "drawing.range"
        told = say(key, count=len(family), smallest=smallest, largest=largest)
        text = ", ".join([told, *_looks(family, say), _arrangement(family, say)])
    if has_company:
        text += f" ({say(f'drawing.at_{_region(bounds.centre, whole)}')})"
    return f"{text[0].upper()}{text[1:]}."


def _region(point: Point, whole: Bounds) -> str:
    whole = whole.grown(1)
    column, row = 3 * (point[0] - whole.left) / whole.width, 3 * (point[1] - whole.bottom) / whole.height
    return _PLACES[int(row)][int(column)]


def _arrangement(family: list[SeenShape], say: Translator) -> str:
    centres = [shape.centre for shape in family]
    spread = bounds_of(centres)
    middle = sum(x for x, _ in centres) / len(centres), sum(y for _, y in centres) / len(centres)
    distances = [math.dist(centre, middle) for centre in centres]
    if max(distances) < 2:
        key = "same_centre"
    elif min(spread.width, spread.height) < 1:
        key = "in_row" if spread.width > spread.height else "in_column"
    else:
        key = "in_ring" if min(distances) > 0.75 * max(distances) else "spread"
    start, end = place_text((spread.left, spread.bottom)), place_text((spread.right, spread.top))
    return say(f"drawing.{key}", centre=place_text(middle), start=start, end=end)


def _looks(shapes: list[SeenShape], say: Translator) -> list[str]:
    looks = []
    if fills := [shape.fill for shape in shapes if shape.fill is not None]:
        looks.append(say("drawing.filled", colour=colours_text(fills, say)))
    if (lines := [colour for shape in shapes for colour in shape.colours]) and set(lines) != set(fills):
        looks.append(say("drawing.outlined" if fills else "drawing.drawn", colour=colours_text(lines, say)))
    if (pen := max(shape.pen for shape in shapes)) > 1:
        looks.append(say("drawing.pen", width=round(pen)))
    return looks


def _where(shape: SeenShape, say: Translator) -> str:
    if shape.kind in OPEN_KINDS:
        return say("drawing.from_to", start=place_text(shape.points[0]), end=place_text(shape.points[-1]))
    return say("drawing.at" if shape.kind == "text" else "drawing.centred", centre=place_text(shape.centre))
