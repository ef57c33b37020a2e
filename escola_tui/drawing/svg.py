"""A picture as an SVG file."""

from html import escape

from escola_tui.drawing.picture import Dot, Fill, Mark, Picture, Point, Stamp, Stroke, Writing, line_height

_MARGIN = 10
_PIXELS_IN_A_POINT = 4 / 3
_ANCHORS = {"center": "middle", "right": "end"}


def svg_of(picture: Picture) -> str:
    bounds = picture.bounds.grown(_MARGIN)
    left, top, width, height = map(_number, (bounds.left, -bounds.top, bounds.width, bounds.height))
    size = f'width="{width}" height="{height}"'
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{left} {top} {width} {height}" {size}'
        ' fill="none" fill-rule="evenodd" stroke-linecap="round" stroke-linejoin="round">',
        f'<rect x="{left}" y="{top}" {size} fill="#{picture.background:06x}"/>',
        *map(_element, (*picture.marks, *picture.turtles)),
        "</svg>\n",
    ]
    return "\n".join(lines)


def _element(mark: Mark) -> str:
    colour = f"#{mark.colour:06x}"
    match mark:
        case Stroke():
            return f'<polyline points="{_path(mark.points)}" stroke="{colour}" stroke-width="{_number(mark.width)}"/>'
        case Fill():
            return f'<polygon points="{_path(mark.points)}" fill="{colour}"/>'
        case Stamp():
            return f'<polygon points="{_path(mark.points)}" fill="{colour}" stroke="#{mark.outline:06x}"/>'
        case Dot():
            x, y = mark.points[0]
            return f'<circle cx="{_number(x)}" cy="{_number(-y)}" r="{_number(mark.width / 2)}" fill="{colour}"/>'
        case Writing():
            return "\n".join(_text_lines(mark, colour))


def _text_lines(writing: Writing, colour: str) -> list[str]:
    x, y = writing.points[0]
    look = f'fill="{colour}" font-family="Arial, sans-serif" font-size="{_number(writing.size * _PIXELS_IN_A_POINT)}"'
    look += f' text-anchor="{_ANCHORS.get(writing.align, "start")}" xml:space="preserve"'
    if "bold" in writing.style:
        look += ' font-weight="bold"'
    if "italic" in writing.style:
        look += ' font-style="italic"'
    lines, elements = writing.text.split("\n"), []
    for number, line in enumerate(lines, 1):
        # The point is under the tails of the last line's letters.
        baseline = y + (len(lines) - number + 0.2) * line_height(writing)
        elements.append(f'<text x="{_number(x)}" y="{_number(-baseline)}" {look}>{escape(line)}</text>')
    return elements


def _path(points: tuple[Point, ...]) -> str:
    return " ".join(f"{_number(x)},{_number(-y)}" for x, y in points)


def _number(number: float) -> str:
    return f"{number:z.2f}".rstrip("0").rstrip(".")
