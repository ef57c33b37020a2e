"""How far a program can reach into the interpreter, as far as its bytecode shows. In doubt, it reaches anything."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType

NOTHING = 0
"""Only its own objects, and those that nobody can change."""
LIBRARY = 1
"""Also its folder, and the public names of a few plain modules."""
ANYTHING = 2

OPCODES: dict[str, int] = {}
"""Given by Escola at the start, since importing `opcode` would add a fifth to the time that starting takes."""


def _names(listing: str) -> frozenset[str]:
    return frozenset(listing.split())


# Modules whose state is all in their namespace and their classes, but for what the names below lead to.
_PLAIN_MODULES = _names(
    """__future__ abc bisect cmath collections collections.abc copy csv dataclasses datetime enum fractions functools
    heapq itertools json math operator pathlib random re statistics string sys textwrap time typing unicodedata"""
)
# These hold only functions and values that cannot be changed, short of assigning to an attribute.
_STATELESS_MODULES = _names("math sys")
# These hand out objects that they keep, and that have attributes.
_CACHING_MODULES = _names("__future__ dataclasses enum functools pathlib re typing")
_OF_SYS = _names("argv exit maxsize stderr stdin stdout")
_OF_SYS_UNDONE = _names("float_info getrecursionlimit getsizeof platform setrecursionlimit version version_info")
_HARMLESS_DUNDERS = _names(
    """__name__ __qualname__ __module__ __doc__ __main__ __file__ __init__ __post_init__ __str__ __repr__ __len__
    __eq__ __ne__ __lt__ __le__ __gt__ __ge__ __hash__ __bool__ __add__ __sub__ __mul__ __truediv__ __neg__ __iter__
    __next__ __getitem__ __setitem__ __contains__ __call__ __enter__ __exit__ __slots__ __classcell__ __future__
    __annotations__ __firstlineno__ __static_attributes__ __classdictcell__ __annotate__ __annotate_func__
    __conditional_annotations__"""
)
_OWN_DUNDERS = _HARMLESS_DUNDERS - {"__annotations__", "__slots__"}
_INTROSPECTION = _names(
    """getattr setattr delattr vars globals locals eval exec compile breakpoint gi_frame cr_frame ag_frame tb_frame
    gi_code cr_code ag_code ExceptionGroup BaseExceptionGroup"""
)
# By these a stream leads to the harness, or to the descriptors that all trials share.
_OF_STREAMS = _names("buffer detach fileno")
# By these a plain module keeps state of its own, or reads and writes any attribute.
_OF_LIBRARY = _names(
    """register register_dialect unregister_dialect field_size_limit attrgetter methodcaller update_wrapper wraps
    Formatter get_type_hints ForwardRef make_dataclass overload tzset clock_settime clock_settime_ns global_enum"""
)
_IMMUTABLE = (int, float, complex, str, bytes, tuple, frozenset, type(None))


# Each of its instructions that acts on a name acts on the second. Some versions keep flags beside a name's number.
_SAMPLE = compile("a; import b; a.b = 1; del a.b", "", "exec")


def _arguments_of(operation: str, code: "CodeType") -> list[int]:
    operations, arguments = code.co_code[::2], code.co_code[1::2]
    found, place = [], -1
    while (place := operations.find(OPCODES[operation], place + 1)) >= 0:
        start = place
        while operations[start - 1] == OPCODES["EXTENDED_ARG"]:
            start -= 1
        found.append(int.from_bytes(arguments[start : place + 1]))
    return found


def _named_by(operation: str, code: "CodeType") -> list[str]:
    """The names that the code's instructions of this kind act on."""
    return [
        code.co_names[argument // _arguments_of(operation, _SAMPLE)[0]] for argument in _arguments_of(operation, code)
    ]


class Reach:
    """Reads compiled code for its `level`, and for the plain `modules` that it imports, which it loads."""

    def __init__(self, codes: "list[CodeType]") -> None:
        self.modules: set[str] = set()
        self._names: set[str] = set()
        self._operations = bytearray()
        self._imported: set[str] = set()
        self._assigned: set[str] = set()
        try:
            self.level = self._level_of(codes)
        except LookupError:
            self.level = ANYTHING  # A later Python, with instructions that are not known here.

    def _level_of(self, codes: "list[CodeType]") -> int:
        for code in codes:
            self._read(code)
        self.modules = self._imported & _PLAIN_MODULES
        for name in self.modules:
            __import__(name)
        if self._reaches_anything():
            return ANYTHING
        return LIBRARY if self._reaches_library() else NOTHING

    def may_catch_anything(self) -> bool:
        """Whether it has a handler that names no error, which could catch even the end of its time."""
        handlers, named = (self._operations.count(OPCODES[it]) for it in ("PUSH_EXC_INFO", "CHECK_EXC_MATCH"))
        return handlers > named

    def may_hide_changes(self) -> bool:
        """Whether it could change a plain module somewhere deeper than `InterpreterReset` looks."""
        if not self.modules - _STATELESS_MODULES:
            return False
        has_private_names = any(name.startswith("_") and name.strip("_") for name in self._names - _OWN_DUNDERS)
        return has_private_names or bool(self._assigned and self.modules & _CACHING_MODULES)

    def _read(self, code: "CodeType") -> None:
        self._operations += code.co_code[::2]
        self._names.update(code.co_names)
        self._imported.update(_named_by("IMPORT_NAME", code))
        self._assigned.update(_named_by("STORE_ATTR", code), _named_by("DELETE_ATTR", code))
        for constant in code.co_consts:
            if isinstance(constant, type(code)):
                self._read(constant)
            elif constant == ("*",):
                self._names.add("*")

    def _reaches_anything(self) -> bool:
        names = self._names
        if self._imported - _PLAIN_MODULES or names & _INTROSPECTION or names & _OF_STREAMS:
            return True
        if any(name.startswith("__") for name in names - _HARMLESS_DUNDERS):
            return True
        if any(name.startswith("__") for name in self._assigned):
            return True
        # A class pattern reads attributes that are not among the names, and `except*` makes an ExceptionGroup.
        if OPCODES["MATCH_CLASS"] in self._operations or OPCODES["CHECK_EG_MATCH"] in self._operations:
            return True
        if "obj" in names and names & {"format", "format_map"}:
            return True  # A format reads any attribute, and its error holds what it had reached.
        if self.modules - _STATELESS_MODULES and names & _OF_LIBRARY:
            return True
        return any(not self._uses_plainly(name) for name in self.modules)

    def _uses_plainly(self, module_name: str) -> bool:
        """Whether the code names only functions, classes and constants of the module."""
        members = vars(sys.modules[module_name])
        named = (self._names & members.keys()) - _HARMLESS_DUNDERS
        if module_name == "sys":
            return named <= _OF_SYS | _OF_SYS_UNDONE and "*" not in self._names
        return all(
            not name.startswith("_") and (callable(members[name]) or isinstance(members[name], _IMMUTABLE))
            for name in named - self._imported
        )

    def _reaches_library(self) -> bool:
        if self.modules - _STATELESS_MODULES or "open" in self._names:
            return True
        if "sys" in self.modules and self._names & _OF_SYS_UNDONE:
            return True
        return bool(self.modules and self._assigned)
