"""Causes of the turtle's errors, whose messages are the same in both languages."""

from escola_tui.runner.feedback.causes.evidence import CauseRegister, E


def register_turtle_errors(register: CauseRegister[E]) -> None:
    register.on_message("TurtleGraphicsError", r"bad color string: (?P<name>.*)", "causes.turtle_colour")
    register.on_message("TurtleGraphicsError", r"bad color (sequence|arguments)", "causes.turtle_colour_parts")
    register.on_message("TurtleGraphicsError", r"no shape named (?P<name>.*)", "causes.turtle_shape")
    register.on_message("TypeError", r"the turtle needs a number", "causes.turtle_number")
    register.on_message("TypeError", r"the turtle needs two numbers", "causes.turtle_point")
