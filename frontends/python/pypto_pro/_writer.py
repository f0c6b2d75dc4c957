"""The program that a kernel is read into, and where in the kernel the reading stands."""
from __future__ import annotations

import ast
import contextlib
from dataclasses import dataclass, field
from typing import Any, Hashable, Iterator, Sequence, Union, cast

from ascsim import ir, scalars
from ascsim.scalars import Expr, Value, Var

from ._errors import ParserSyntaxError, is_known

CUBE, VECTOR = "aic", "aiv"

_Line = tuple[int, Union[str, ir.Buffer], str]


class Gap(str):
    """A place in the program, for statements that are written later."""

    lines: list[_Line]
    depth: int


@dataclass
class VectorFunction:
    """The outermost one that is being read."""

    before: Gap
    start: Gap
    names: set[str] = field(default_factory=set)  # of the variables that it declares
    pointers: dict[str, Var] = field(default_factory=dict)  # that its accesses advance


class Writer(ir.Program):
    def __init__(self, name: str, **attrs: ir.Operand) -> None:
        super().__init__(name, **attrs)
        self.core = CUBE
        self.in_section = False
        self.target = ""  # the name that the statement in hand assigns to
        self.function: VectorFunction | None = None
        self.call_in_hand: tuple[str, ast.Call] | None = None  # and its file
        self.storage = self.gap()  # what both kinds of core share
        self.prologue = self.gap()  # of this core's code
        self.shared: dict[Hashable, ir.Buffer] = {}
        self.declared: dict[Hashable, Any] = {}  # in the prologue

        # What a reading learns.
        self.sections: set[str] = set()
        self.signals: set[str] = set()  # "block" for flags within one, "chip" for those between
        self.changed: set[Hashable] = set()  # the keys of settings

    def fresh(self, name: str) -> str:
        name = super().fresh(name)
        if self.function:
            self.function.names.add(name)
        return name

    def gap(self) -> Gap:
        gap = Gap()
        gap.lines, gap.depth = [], self._depth
        self._lines.append((self._depth, gap, ""))
        return gap

    @contextlib.contextmanager
    def filling(self, gap: Gap) -> Iterator[None]:
        outer = self._lines, self._depth
        self._lines, self._depth = gap.lines, gap.depth
        try:
            yield
        finally:
            self._lines, self._depth = outer

    @contextlib.contextmanager
    def outside_function(self) -> Iterator[None]:
        """For what a vector function has no instructions for."""
        function, self.function = self.function, None
        try:
            with self.filling(function.before) if function else contextlib.nullcontext():
                yield
        finally:
            self.function = function

    def mark(self) -> tuple[int, int]:
        return len(self._lines), self._depth

    def undo(self, mark: tuple[int, int]) -> None:
        del self._lines[mark[0]:]
        self._depth = mark[1]

    def text(self) -> str:
        self._lines = list(_without_gaps(self._lines))
        return super().text()

    def fixed(self, name: str, value: Value) -> Value:
        """The value as it is now, under a name if it takes any work."""
        is_simple = not isinstance(value, Expr) or (isinstance(value, Var) and not value.mutable)
        return value if is_simple else self.let(name, value)

    def need_section(self, what: str) -> None:
        if not self.in_section:
            raise ParserSyntaxError(
                f"section rule: a tile operation must be inside pl.section_vector() or "
                f"pl.section_cube(), and {what} is outside both")

    def check_index(self, index: Value, count: int, what: str) -> None:
        """The real code goes on with whatever lies there."""
        if isinstance(index, Expr) and not _is_remainder(index, count) and not self.function:
            with self.if_(scalars.cast("u64", index) >= count):
                self.call("isa.trap", "out_of_bounds",
                          f"{what} has {count} items, and none at {{}}", index)


def _without_gaps(lines: list[_Line]) -> Iterator[_Line]:
    for line in lines:
        yield from _without_gaps(line[1].lines) if isinstance(line[1], Gap) else [line]


def _is_remainder(value: Value, limit: int) -> bool:
    if isinstance(value, Var) and value.value is not None:
        return _is_remainder(value.value, limit)
    return isinstance(value, Expr) and value.op == "%" and is_known(value.args[1]) and \
        bool(0 < value.args[1] <= limit)


def writer() -> Writer:
    return cast(Writer, ir.current())


def same(a: object, b: object) -> bool:
    """Whether two scalars are surely equal."""
    if isinstance(a, Expr) or isinstance(b, Expr):
        return a is b
    return type(a) is type(b) and a == b


def pick(which: Value, values: Sequence[Value]) -> Value:
    """values[which]."""
    if not isinstance(which, Expr):
        return values[int(which)]
    if all(same(value, values[0]) for value in values):
        return values[0]
    if all(map(is_known, values)):
        step = values[1] - values[0]
        if all(b - a == step for a, b in zip(values, values[1:])):
            return scalars.binary("+", which * step, values[0])
    return _halve(which, values, 0)


def _halve(which: Expr, values: Sequence[Value], first: int) -> Value:
    half = len(values) // 2
    if half == 0:
        return values[0]
    return scalars.select(which < first + half, _halve(which, values[:half], first),
                          _halve(which, values[half:], first + half))


def round_up(value: Value, unit: int) -> Value:
    return scalars.ceil_div(value, unit) * unit


class Setting:
    """A number in a descriptor, such as a tile's valid rows. It is a constant until a reading finds
    that the kernel changes it, and a variable in the readings after that."""

    def __init__(self, name: str, initial: Value, *key: Hashable) -> None:
        w = writer()
        self.key = (w.core, w.loc, name, *key)
        self.var = w.var(name, "s64", initial) if self.key in w.changed else None
        self.value = initial if self.var is None else self.var

    def set(self, value: Value, condition: Value = True) -> None:
        if self.var is not None:
            writer().set(self.var, scalars.select(condition, value, self.var))
        elif not same(value, self.value):
            writer().changed.add(self.key)
