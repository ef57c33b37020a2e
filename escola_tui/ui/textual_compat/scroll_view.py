"""Textual's `ScrollView`, with one of its faults mended."""

from textual.scroll_view import ScrollView


class PatchedScrollView(ScrollView):
    """Has its scrollbar's thumb in the right place from the moment that it appears."""

    def watch_show_vertical_scrollbar(self, shown: bool) -> None:
        """Textual moves the thumb only while it is shown, and a view may scroll just before its scrollbar appears."""
        if shown:
            self.vertical_scrollbar.position = self.scroll_y
