"""A picture as a grid of pixels."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise

from escola_tui.drawing.picture import Dot, Fill, Mark, Point, Stamp, Stroke

THIN = 1 << 24
"""Added to the colour of a pixel of a thin line, where the raster is asked to tell those apart."""
_THINNEST_AREA = 2.5
_HALF = 1 << 15


class Raster:
    """Pixels in rows from the top, `scale` of them to a step, with `centre` in the middle. Text is left out."""

    def __init__(self, width: int, height: int, centre: Point, scale: float, background: int, thin: int = 0) -> None:
        self.width, self.height, self.scale = width, height, scale
        self.pixels = [background] * (width * height)
        self._thin = thin
        self._left, self._top = width / 2 - centre[0] * scale, height / 2 + centre[1] * scale

    def pixel_at(self, point: Point) -> Point:
        return self._left + point[0] * self.scale, self._top - point[1] * self.scale

    def point_at(self, index: int) -> Point:
        row, column = divmod(index, self.width)
        return (column + 0.5 - self._left) / self.scale, (self._top - row - 0.5) / self.scale

    def paint(self, marks: Iterable[Mark]) -> "Raster":
        left, top, scale = self._left, self._top, self.scale
        # Of marks that are alike, as an endless loop makes them, only the last shows.
        for _, mark in reversed(dict.fromkeys((type(mark), mark) for mark in reversed(list(marks)))):
            points = [(left + x * scale, top - y * scale) for x, y in mark.points]
            if isinstance(mark, Stroke | Dot):
                self._stroke(points, mark.width * scale, mark.colour)
            elif isinstance(mark, Fill):
                self._polygon(points, mark.colour)
            elif isinstance(mark, Stamp):
                self._polygon(points, mark.colour + self._thin)
                self._stroke([*points, points[0]], 1, mark.outline)
        return self

    def _stroke(self, points: list[Point], width: float, colour: int) -> None:
        if width < _THINNEST_AREA:
            for start, end in pairwise(points if len(points) > 1 else points * 2):
                self._line(start, end, colour + self._thin)
            return
        radius = width / 2
        for point in points:
            self._disc(point, radius, colour)
        for (x0, y0), (x1, y1) in pairwise(points):
            if (length := math.hypot(x1 - x0, y1 - y0)) > 1:
                dx, dy = (y1 - y0) / length * radius, (x0 - x1) / length * radius
                self._polygon([(x0 + dx, y0 + dy), (x1 + dx, y1 + dy), (x1 - dx, y1 - dy), (x0 - dx, y0 - dy)], colour)

    def _line(self, start: Point, end: Point, colour: int) -> None:
        width, height, pixels = self.width, self.height, self.pixels
        x0, y0, x1, y1 = int(start[0]), int(start[1]), int(end[0]), int(end[1])
        if not (0 <= x0 < width and 0 <= x1 < width and 0 <= y0 < height and 0 <= y1 < height):
            return  # A raster is made to hold all that is painted on it.
        dx, dy = x1 - x0, y1 - y0
        # The coordinate that changes less is kept in whole numbers, with 16 bits after the point.
        if abs(dx) > abs(dy):
            y, slope = (y0 << 16) + _HALF, (dy << 16) // abs(dx)
            for x in range(x0, x1, 1 if dx > 0 else -1):
                pixels[(y >> 16) * width + x] = colour
                y += slope
        elif dy:
            first, step = ((y0 * width + x0) << 16) + _HALF, ((dy * width + dx) << 16) // abs(dy)
            for place in range(first, first + step * abs(dy), step):
                pixels[place >> 16] = colour
        pixels[y1 * width + x1] = colour

    def _disc(self, centre: Point, radius: float, colour: int) -> None:
        x, y = centre
        for row in self._rows(y - radius, y + radius):
            half = math.sqrt(max(0, radius**2 - (row + 0.5 - y) ** 2))
            self._span(row, x - half, x + half, colour)

    def _polygon(self, points: Sequence[Point], colour: int) -> None:
        crossings: dict[int, list[float]] = {}
        for (x0, y0), (x1, y1) in pairwise([*points, points[0]]):
            for row in self._rows(min(y0, y1), max(y0, y1)):
                crossings.setdefault(row, []).append(x0 + (row + 0.5 - y0) * (x1 - x0) / (y1 - y0))
        for row, places in crossings.items():
            places.sort()
            for start, end in zip(places[::2], places[1::2], strict=True):
                self._span(row, start, end, colour)

    def _rows(self, top: float, bottom: float) -> range:
        """Those whose middles are between the two heights."""
        return range(max(0, math.ceil(top - 0.5)), min(self.height, math.ceil(bottom - 0.5)))

    def _span(self, row: int, left: float, right: float, colour: int) -> None:
        start, end = max(0, round(left)), min(self.width, round(right))
        if start < end:
            self.pixels[row * self.width + start : row * self.width + end] = [colour] * (end - start)
