"""A Python value as plain data, so that it is compared outside the sandbox and its own `__eq__` has no say."""

MAX_ITEMS = 200_000
MAX_DEPTH = 60


class _TooLarge(Exception):
    pass


def shape_of(value: object) -> object:
    room = MAX_ITEMS
    within: list[int] = []

    def walk(value: object) -> object:
        nonlocal room
        room -= 1 + (len(value) // 10 if isinstance(value, str | bytes) else 0)
        if room < 0 or len(within) > MAX_DEPTH:
            raise _TooLarge
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, str):
            return str.__str__(value)
        if isinstance(value, int):
            room -= value.bit_length() // 40
            if room < 0:
                raise _TooLarge
            return ["int", hex(value)]  # Decimal digits are limited, and slow to make.
        if isinstance(value, float):
            return ["float", float.__repr__(value)]
        if id(value) in within:
            return ["opaque", "..."]
        within.append(id(value))
        shape = compound(value)
        within.pop()
        return shape

    def compound(value: object) -> object:
        if isinstance(value, dict):
            return ["dict", [[walk(key), walk(item)] for key, item in value.items()]]
        if isinstance(value, list | tuple | set | frozenset):
            kind = "list" if isinstance(value, list) else "tuple" if isinstance(value, tuple) else "set"
            return [kind, [walk(item) for item in value]]
        cls = type(value)
        if cls.__module__ in ("__main__", "main") and hasattr(value, "__dict__") and not hasattr(value, "_value_"):
            return ["instance", cls.__name__, [[walk(key), walk(item)] for key, item in vars(value).items()]]
        text = repr(value)
        if len(text) > MAX_ITEMS:
            raise _TooLarge
        if " at 0x" in text:
            return ["opaque", text.partition(" at 0x")[0] + ">"]
        return ["other", cls.__name__, text]

    try:
        return walk(value)
    except _TooLarge:
        return ["huge"]
    except MemoryError:
        raise
    except Exception:
        return ["opaque", f"<{type(value).__name__}>"]
