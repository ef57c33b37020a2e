"""Orders for the tutor's tests."""

from escola_tui.tutor.prompt_input import Order, Turn


def order(course, message="What is an array?", **changes):
    fields = {
        "locale": "en",
        "persona": "mentor",
        "phase": "explaining",
        "occasion": "message",
        "lesson": "arrays",
        "steps_shown": 1,
        "known": ("variables",),
        "history": (Turn("student", message),),
    }
    return Order(course=course, **fields | changes)
