"""What a kernel's `for` and `with` can be used on."""
from __future__ import annotations

import contextlib
from dataclasses import dataclass
from typing import Any, Callable, ContextManager, Iterator, Sequence

from ascsim import ir
from ascsim.errors import CompileError
from ascsim.scalars import Expr, Value

from .buffers import integer, require
from .function import Jump, Operation

INDEX_TYPE = "s32"


@dataclass
class Frame:
    """`enter` opens its blocks, and gives values for the names that the statement binds."""

    enter: Callable[[Sequence[str]], ContextManager[Any]]


class Loop(Frame):
    def __iter__(self) -> Any:
        raise CompileError.also(TypeError)(
            "only a prim_func or a macro can have this loop, not a plain function")


def nest(ranges: Sequence[tuple[Value, Value]], **attrs: ir.Operand) -> Loop:
    """A loop for each start and stop, each with the attributes."""
    bounds = [[integer(bound, "a loop's bound") for bound in pair] for pair in ranges]

    @contextlib.contextmanager
    def enter(names: Sequence[str]) -> Iterator[Any]:
        with contextlib.ExitStack() as stack:
            indices = [stack.enter_context(ir.current().loop(
                names[min(i, len(names) - 1)], start, stop, 1, index_type(start, stop), **attrs))
                for i, (start, stop) in enumerate(bounds)]
            yield indices[0] if len(indices) == 1 else indices

    return Loop(enter)


def index_type(*bounds: Value) -> str:
    wide = any(bound.dtype in ("s64", "u64") if isinstance(bound, Expr) else abs(bound) >= 1 << 31
               for bound in bounds)
    return "s64" if wide else INDEX_TYPE


def span(start: Value, stop: Value | None) -> tuple[Value, Value]:
    return (0, start) if stop is None else (start, stop)


def serial(start: Value, stop: Value | None = None, *, annotations: Any = None) -> Loop:
    return nest([span(start, stop)])


def grid(*extents: Value) -> Loop:
    return nest([(0, extent) for extent in extents])


def Parallel(*extents: Value, coalesced_width: int | None = None) -> Loop:
    return nest([(0, extent) for extent in extents], parallel=1)


def loop_break() -> Operation:
    return Jump("break")


@dataclass
class If:
    """Its body is `with T.Then():`, and maybe `with T.Else():`."""

    condition: Value


class Then:
    pass


class Else:
    pass


def While(condition: Value) -> Frame:
    require(isinstance(condition, (Expr, int)), "a condition must be a number", TypeError)
    return Frame(lambda names: ir.current().while_(condition))


@dataclass
class meta_var:
    """`x = T.meta_var(value)` names the value without making a variable of it."""

    value: Any
