"""Whether two pictures look the same, and where they do not. How they were drawn does not count."""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from escola_tui.drawing.picture import Bounds, Mark, Picture, Point, Stroke, Writing, bounds_of_marks
from escola_tui.drawing.raster import Raster

_MOST_PIXELS_ACROSS = 600
_SLACK_PIXELS = 2
# Of 255, so that (1, 0.65, 0) is "orange".
_SLACK_IN_COLOUR = 3
_SLACK_FOR_TEXT = 10


class Mismatch(NamedTuple):
    """A place where one picture has a colour that the other has nowhere near."""

    point: Point
    expected: int
    got: int
    is_missing: bool
    """Whether it is the expected colour that is not found. Otherwise the other is there without cause."""


def same_picture(expected: Picture, got: Picture) -> bool:
    if ("cut" in expected.notes) != ("cut" in got.notes) or not same_colour(expected.background, got.background):
        return False
    if expected.marks == got.marks:
        return True
    if wrong_pen(expected, got) or unmatched_text(expected, got) or unmatched_text(got, expected):
        return False
    wanted, drawn = ink_bounds(expected), ink_bounds(got)
    if max(map(abs, drawn)) > 3 * max(map(abs, wanted)) + _MOST_PIXELS_ACROSS:
        return False  # In a frame so large, any two drawings would be the same speck.
    return next(Comparison(expected, got).mismatches(), None) is None


def same_colour(one: int, other: int) -> bool:
    parts = zip(one.to_bytes(3), other.to_bytes(3), strict=True)
    return one == other or all(abs(first - second) <= _SLACK_IN_COLOUR for first, second in parts)


def ink_bounds(picture: Picture) -> Bounds:
    """Around all the marks but text, and but those in the colour of the paper."""
    return bounds_of_marks(mark for mark in _painted(picture) if mark.colour != picture.background)


def wrong_pen(expected: Picture, got: Picture) -> tuple[int, float, float] | None:
    """A colour whose widest line differs, with both widths. The slack in pixels would hide a small difference."""
    wanted, drawn = _pens(expected), _pens(got)
    for colour, width in wanted.items():
        if abs(drawn.get(colour, width) - width) >= 1:
            return colour, width, drawn[colour]
    return None


def unmatched_text(picture: Picture, other: Picture) -> Writing | None:
    """Text that the other picture does not have in about the same place and colour. The font does not count."""
    others: dict[str, list[Writing]] = {}
    for mark in other.marks:
        if isinstance(mark, Writing):
            others.setdefault(mark.text.strip(), []).append(mark)
    for mark in picture.marks:
        if isinstance(mark, Writing) and (text := mark.text.strip()):
            near = (it for it in others.get(text, ()) if math.dist(*it.points, *mark.points) <= _SLACK_FOR_TEXT)
            if not any(same_colour(it.colour, mark.colour) for it in near):
                return mark
    return None


class Comparison:
    """Two pictures painted in one frame."""

    def __init__(self, expected: Picture, got: Picture) -> None:
        frame = bounds_of_marks([*_painted(expected), *_painted(got)])
        scale = min(1, _MOST_PIXELS_ACROSS / max(1, frame.width, frame.height))
        self.slack = (_SLACK_PIXELS + 1) / scale
        """In steps: what is nearer than this may pass for the same place."""
        self._expected = _Painting(_painted(expected), expected.background, frame, scale)
        self._got = _Painting(_in_colours_of(expected, got), expected.background, frame, scale)

    def mismatches(self, every: int = 1) -> Iterator[Mismatch]:
        """Those among the pixels that differ, or among one in `every` of them."""
        expected, got = self._expected, self._got
        for index in self.different_pixels[::every]:
            wanted, drawn = expected.raster.pixels[index], got.raster.pixels[index]
            is_missing = wanted != expected.background and not got.has_near(index, wanted)
            is_extra = drawn != got.background and not expected.has_near(index, drawn)
            # Where two lines cross, either may be on top.
            if (is_missing or is_extra) and not (got.has_line(index, wanted) and expected.has_line(index, drawn)):
                yield Mismatch(expected.raster.point_at(index), wanted, drawn, is_missing)

    @cached_property
    def different_pixels(self) -> list[int]:
        wanted, drawn, width = self._expected.raster.pixels, self._got.raster.pixels, self._got.raster.width
        rows = (at for at in range(0, len(wanted), width) if wanted[at : at + width] != drawn[at : at + width])
        return [index for at in rows for index in range(at, at + width) if wanted[index] != drawn[index]]


class _Painting:
    def __init__(self, marks: list[Mark], background: int, frame: Bounds, scale: float) -> None:
        self.background = background
        self._marks, self._frame, self._scale = marks, frame, scale
        self._lines: dict[int, set[int]] = {}
        self.raster = self._raster_of(marks)

    def has_near(self, index: int, colour: int) -> bool:
        pixels = self.raster.pixels
        return any(colour in pixels[at - _SLACK_PIXELS : at + _SLACK_PIXELS + 1] for at in self._column(index))

    def has_line(self, index: int, colour: int) -> bool:
        """Whether a line of this colour passes here, even if it was covered."""
        if colour == self.background:
            return False
        if colour not in self._lines:
            lines = self._raster_of([it for it in self._marks if isinstance(it, Stroke) and it.colour == colour])
            self._lines[colour] = {at for at, pixel in enumerate(lines.pixels) if pixel == colour}
        line = self._lines[colour]
        return any(not line.isdisjoint(range(at - 1, at + 2)) for at in self._column(index))

    def _column(self, index: int) -> range:
        width = self.raster.width
        return range(index - _SLACK_PIXELS * width, index + _SLACK_PIXELS * width + 1, width)

    def _raster_of(self, marks: list[Mark]) -> Raster:
        frame, margin = self._frame, 2 * (_SLACK_PIXELS + 2)
        width, height = (math.ceil(side * self._scale) + margin for side in (frame.width, frame.height))
        return Raster(width, height, frame.centre, self._scale, self.background).paint(marks)


def _painted(picture: Picture) -> list[Mark]:
    return [mark for mark in picture.marks if not isinstance(mark, Writing)]


def _in_colours_of(expected: Picture, got: Picture) -> list[Mark]:
    """The marks, with each colour that is all but one of those expected changed to that one."""
    wanted = {expected.background, *(mark.colour for mark in expected.marks)}
    others = {mark.colour for mark in got.marks} - wanted
    nearest = {colour: next((it for it in wanted if same_colour(it, colour)), colour) for colour in others}
    return [mark._replace(colour=nearest[mark.colour]) if mark.colour in nearest else mark for mark in _painted(got)]


def _pens(picture: Picture) -> dict[int, float]:
    """The widest line of each colour that only lines have. A thick line may stand for a dot or a filled bar."""
    of_areas = {picture.background, *(mark.colour for mark in _painted(picture) if not isinstance(mark, Stroke))}
    pens: dict[int, float] = {}
    for mark in picture.marks:
        if isinstance(mark, Stroke) and mark.colour not in of_areas:
            pens[mark.colour] = max(mark.width, pens.get(mark.colour, 0))
    return pens
