"""Textual's word wrapping, which it doesn't export."""

from textual._wrap import compute_wrap_offsets

__all__ = ["compute_wrap_offsets"]
