"""Textual's `Screen`, with a compositor that draws only what has changed."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import TypeVar, cast

from textual._compositor import ChopsUpdate, Compositor
from textual.geometry import Region, Size
from textual.screen import Screen
from textual.strip import Strip

T = TypeVar("T")
# Long enough for the widgets to be told their sizes, which they then act on without a pause.
_FILLING_SECONDS = 0.001


class _SparingCompositor(Compositor):
    """Asks a widget only for the rows in which it shows through a changed part of the screen.

    For one changed row, Textual's own has nearly every widget draw all its rows, even those that lie behind others.
    """

    def render_partial_update(self) -> ChopsUpdate | None:
        changed, self._dirty_regions = self._dirty_regions, set()
        spans = list(self._regions_to_spans(region.intersection(self.size.region) for region in changed))
        if not spans:
            return None
        return ChopsUpdate(self.__draw(spans), spans, [row[1:] for row in self.cuts])

    def _render_chops(self, crop: Region, is_rendered_line: Callable[[int], bool]) -> Sequence[Mapping[int, Strip]]:
        rows = crop.intersection(self.size.region).line_range
        return self.__draw([(y, crop.x, crop.right) for y in rows if is_rendered_line(y)])

    def __draw(self, spans: list[tuple[int, int, int]]) -> Sequence[Mapping[int, Strip]]:
        """Each row is cut wherever a widget begins or ends. Draw the pieces that the spans touch, by their start."""
        cuts = self.cuts
        pieces: list[dict[int, Strip | None]] = [dict.fromkeys(row[:-1]) for row in cuts]
        lacking: dict[int, set[int]] = {}
        for y, left, right in spans:
            starts = (start for start, end in pairwise(cuts[y]) if start < right and end > left)
            lacking.setdefault(y, set()).update(starts)
        for widget, (region, clip) in self.visible_widgets.items():  # From the front to the back.
            shown = region.intersection(clip)
            left, right = shown.column_span
            rows = [y for y in shown.line_range if y in lacking and any(left <= x < right for x in lacking[y])]
            if not rows:
                continue
            crop = Region(left - region.x, rows[0] - region.y, shown.width, rows[-1] - rows[0] + 1)
            for y, strip in enumerate(widget.render_lines(crop), rows[0]):
                if y not in rows:
                    continue
                own = [cut for cut in cuts[y] if left <= cut <= right]
                for start, piece in zip(own, strip.divide([cut - left for cut in own[1:]]), strict=False):
                    if start in lacking[y]:
                        lacking[y].remove(start)
                        pieces[y][start] = piece
        return cast("Sequence[Mapping[int, Strip]]", pieces)


class PatchedScreen(Screen[T]):
    """A screen on which a small change costs little."""

    PAINTS_AT_FIRST_LAYOUT = True
    """Off where widgets fill themselves only once they know their size, so that the first frame would be empty."""

    def __init__(self) -> None:
        super().__init__()
        self._compositor = _SparingCompositor()
        self._may_paint = self.PAINTS_AT_FIRST_LAYOUT

    def _screen_resized(self, size: Size) -> None:
        """Textual lays a new screen out again at the size that it has, and then waits for the next frame's time."""
        if self._may_paint or size != self._compositor.size:
            super()._screen_resized(size)
        else:
            self.set_timer(_FILLING_SECONDS, self._on_timer_update)

    def _on_timer_update(self) -> None:
        self._may_paint = True
        super()._on_timer_update()

    def _compositor_refresh(self) -> None:
        if self._may_paint:
            super()._compositor_refresh()
