"""The tutor's voices. A persona changes how things are said, never what may be said."""

from escola_tui.base.text import fold
from escola_tui.base.translator import Translator
from escola_tui.curriculum.course import Course
from escola_tui.curriculum.files import pick

DEFAULT = "mentor"
_BUILT_IN = {"mentor": "tutor.persona_mentor", "socratic": "tutor.persona_socratic", "direct": "tutor.persona_direct"}
_IN_PORTUGUESE = {
    "mentora": "mentor",
    "socratico": "socratic",
    "socratica": "socratic",
    "direto": "direct",
    "direta": "direct",
}


def personas(course: Course, say: Translator) -> dict[str, str]:
    """Each name with a one-line description. A course's persona replaces a built-in one of the same name."""
    own = {name: pick(persona.description, say.locale) for name, persona in course.file.personas.items()}
    return {name: say(key) for name, key in _BUILT_IN.items()} | own


def persona_named(name: str, course: Course) -> str | None:
    """Blind to case and accents. The built-in names may be given in Portuguese."""
    names = _IN_PORTUGUESE | {fold(known): known for known in (*_BUILT_IN, *course.file.personas)}
    return names.get(fold(name).strip())
