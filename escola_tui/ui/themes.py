"""The three themes. Stylesheets and text use their variables, and never a colour of their own."""

from textual.theme import Theme

# Each variable in the dark, the light and the high-contrast theme.
_COLOURS = {
    "background": ("#14171f", "#fbfaf7", "#000000"),
    "surface": ("#1d212c", "#f0eee8", "#000000"),
    "panel": ("#2a3040", "#e1ded4", "#262626"),
    "foreground": ("#dfe3ec", "#23262e", "#ffffff"),
    "muted": ("#9aa3b8", "#5a5f6d", "#d9d9d9"),
    "rule": ("#3d455b", "#b9b5a9", "#bfbfbf"),
    "primary": ("#7fb4ff", "#1a56b8", "#66e0ff"),
    "secondary": ("#c4a7ff", "#6b3bb8", "#ffadff"),
    "accent": ("#ffc670", "#8a5000", "#ffff00"),
    "success": ("#86d99b", "#186a35", "#66ff66"),
    "success-background": ("#1b3329", "#dcf0df", "#002b00"),
    "warning": ("#ffc670", "#8a5000", "#ffff00"),
    "error": ("#ff8f9a", "#b01e35", "#ff9999"),
    "code": ("#7fdbda", "#05636b", "#66ffe0"),
    "code-background": ("#1f2431", "#f0eee8", "#1a1a1a"),
    "selected": ("#35496e", "#c5d9f7", "#0040b0"),
}


def _theme(name: str, column: int) -> Theme:
    colour = {variable: shades[column] for variable, shades in _COLOURS.items()}
    return Theme(
        name=name,
        dark=name != "light",
        primary=colour["primary"],
        secondary=colour["secondary"],
        accent=colour["accent"],
        success=colour["success"],
        warning=colour["warning"],
        error=colour["error"],
        foreground=colour["foreground"],
        background=colour["background"],
        surface=colour["surface"],
        panel=colour["panel"],
        variables=colour
        | {
            "text-muted": colour["muted"],
            "border": colour["primary"],
            "border-blurred": colour["rule"],
            "block-cursor-background": colour["selected"],
            "block-cursor-foreground": colour["foreground"],
            "input-selection-background": colour["selected"],
            "screen-selection-background": colour["selected"],
            "scrollbar": colour["rule"],
            "scrollbar-hover": colour["muted"],
            "scrollbar-active": colour["primary"],
            "scrollbar-background": colour["background"],
            "scrollbar-background-hover": colour["background"],
            "scrollbar-background-active": colour["background"],
        },
    )


THEMES = {name: _theme(name, column) for column, name in enumerate(("dark", "light", "contrast"))}
