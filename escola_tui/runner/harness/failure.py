"""An error of the student's code, as the end of its trial."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any


def failure(error: BaseException, file: str, names: "dict[str, Any]", programs: "dict[str, bytes]") -> "dict[str, Any]":
    """The limit that the error stands for, or the error itself. `programs` are those that the code has imported."""
    line = line_of(error, file)
    if isinstance(error, PermissionError) and error.errno == 13:
        return {"limit": "forbidden", "line": line}
    if isinstance(error, OSError) and error.errno == 27:
        return {"limit": "file_size", "line": line}
    try:
        message = str(error)
    except Exception:
        message = ""
    if isinstance(error, SyntaxError) and (error.filename == file or error.filename in programs):
        message = error.msg
        line = error.lineno if error.filename == file else line
    # An error also answers to its base classes, short of those so broad that any accident would.
    broad = (Exception, BaseException, object)
    kinds = [cls.__name__ for cls in type(error).__mro__ if cls is type(error) or cls not in broad]
    if type(error).__module__ in ("__main__", "main"):
        kinds.append("Exception")
    nearby = [name for name in _names_near(error, names) if not name.startswith("__")]
    told = {"kinds": kinds, "message": message[:500], "nearby": nearby[:300], "origin": _origin(error, file, programs)}
    return {"error": told, "line": line}


def details_of(error: BaseException, code: str, file: str) -> object:
    """The values at the moment of the error. Reading them may never hide the error itself."""
    try:
        from escola_tui.runner.harness.error_values import values_at

        return values_at(error, code, file)
    except Exception:
        return None


def line_of(error: BaseException, file: str) -> int | None:
    """The last line of this file that the error passed through."""
    line, step = None, error.__traceback__
    while step:
        if step.tb_frame.f_code.co_filename == file:
            line = step.tb_lineno
        step = step.tb_next
    return line


def line_running(frame: "FrameType | None", file: str) -> int | None:
    while frame and frame.f_code.co_filename != file:
        frame = frame.f_back
    return frame.f_lineno if frame else None


def _origin(error: BaseException, file: str, programs: "dict[str, bytes]") -> "list[object] | None":
    """The file, line and text where the error arose, if that is in an imported program."""
    name, line, step = file, None, error.__traceback__
    while step:
        if step.tb_frame.f_code.co_filename in (file, *programs):
            name, line = step.tb_frame.f_code.co_filename, step.tb_lineno
        step = step.tb_next
    if isinstance(error, SyntaxError) and error.filename in programs:
        name, line = error.filename, error.lineno
    if name == file or not line:
        return None
    lines = programs[name].splitlines()
    return [name, line, lines[line - 1].decode(errors="replace")[:500] if line <= len(lines) else ""]


def _names_near(error: BaseException, names: "dict[str, Any]") -> list[str]:
    """What a misspelt name may have meant."""
    if isinstance(error, AttributeError):
        return dir(error.obj)
    if not isinstance(error, NameError):
        return []
    step = error.__traceback__
    while step and step.tb_next:
        step = step.tb_next
    visible = [*step.tb_frame.f_locals, *step.tb_frame.f_globals] if step else [*names]
    return [*dict.fromkeys(visible), *names["__builtins__"]]
