"""Prompt inputs for the tutor's tests."""

from escola_tui.tutor.prompt_input import ChatTurn, PromptInput


def prompt_input(course, message="What is an array?", **changes):
    fields = {
        "locale": "en",
        "persona": "mentor",
        "phase": "explaining",
        "occasion": "message",
        "lesson": "arrays",
        "steps_shown": 1,
        "known": ("variables",),
        "history": (ChatTurn("student", message),),
    }
    return PromptInput(course=course, **fields | changes)
