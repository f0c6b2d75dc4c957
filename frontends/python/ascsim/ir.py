"""Writes the tile IR of docs/tile-ir.md. A language fills a Program and hands over its text."""
from __future__ import annotations

import contextlib
import contextvars
import linecache
import re
from dataclasses import dataclass, field
from typing import Iterator, Sequence, Union

from . import scalars
from .errors import CompileError, shown_path
from .scalars import Expr, Value, Var, text_of


@dataclass(eq=False)
class Buffer:
    """Its declaration is printed last, so it may still be changed after it has been declared."""

    name: str
    space: str  # "GM", "UB", "L1", "L0A", ..., "private", "shared" or "fragment"
    dtype: str
    shape: Sequence[Value]
    attrs: dict[str, Operand] = field(default_factory=dict)  # at, layout, strides and so on

    def __str__(self) -> str:
        return self.name

    def declaration(self) -> str:
        shape = _text(list(self.shape))
        return f"{self.name}: {self.space} {self.dtype}{shape}{_attrs(self.attrs)}"


class Element(Expr):
    """A load; or as an operand, the start of something."""

    def __init__(self, buffer: Buffer, indices: Sequence[Value]) -> None:
        super().__init__(f"{buffer.name}{_text(list(indices))}", (), buffer.dtype)
        self.buffer, self.indices = buffer, tuple(indices)


@dataclass(frozen=True, eq=False)
class Region:
    buffer: Buffer
    starts: Sequence[Value]
    extents: Sequence[Value]

    def __str__(self) -> str:
        ranges = (f"{text_of(start)} +: {text_of(extent)}"
                  for start, extent in zip(self.starts, self.extents))
        return f"{self.buffer.name}[{', '.join(ranges)}]"


Operand = Union[Value, Buffer, Region, str, None, Sequence["Operand"]]


def address_of(place: Buffer | Region | Element) -> Expr:
    return Expr(f"&{place}", (), "s64")


def quoted(text: str) -> str:
    text = text.encode(errors="replace").decode().replace("\0", " ")
    return '"' + re.sub(r'[\x01-\x1f"\\]', lambda c: f"\\x{ord(c[0]):02x}", text) + '"'


def identifier(name: str) -> str:
    """As findings and --arg spell it."""
    return re.sub(r"\W|^(?=\d)|^$", "_", name)


def _text(operand: Operand) -> str:
    if isinstance(operand, str):
        return quoted(operand)
    if isinstance(operand, (list, tuple)):
        return f"[{', '.join(map(_text, operand))}]"
    if isinstance(operand, (Buffer, Region)):
        return str(operand)
    if operand is None:
        return "_"
    if not scalars.is_value(operand):
        raise CompileError.also(TypeError)(f"a kernel cannot use a {type(operand).__name__} here")
    return text_of(operand)  # type: ignore[arg-type]


def _attrs(attrs: dict[str, Operand]) -> str:
    return "".join(f" {name}={_text(value)}" for name, value in attrs.items() if value is not None)


_current: contextvars.ContextVar[Program] = contextvars.ContextVar("program")


def current() -> Program:
    """The program that is being written."""
    try:
        return _current.get()
    except LookupError:
        raise CompileError.also(RuntimeError)("this can only be used inside a kernel") from None


class Program:
    """One kernel. Statements are added in order, each at the location `loc`."""

    def __init__(self, name: str, **attrs: Operand) -> None:
        self.name = name
        self.attrs = attrs  # family, language, kind, and what its passes are to know
        self.params: list[Var | Buffer] = []
        self.loc = 0
        self.open_loops = 0
        self._lines: list[tuple[int, str | Buffer, str]] = []  # depth, statement, what follows
        self._depth = 0
        self._locs: dict[tuple[str, int, int, str, int], int] = {}
        self._uses: dict[str, int] = {"_": 1}

    @contextlib.contextmanager
    def writing(self) -> Iterator[Program]:
        """Makes it the current one."""
        token = _current.set(self)
        try:
            yield self
        finally:
            _current.reset(token)

    def locate(self, file: str, line: int, column: int = 0, function: str = "",
               caller: int = 0) -> int:
        """The number of a place in the source; `caller` is where its function was inlined."""
        return self._locs.setdefault((file, line, column, function, caller), len(self._locs) + 1)

    def fresh(self, name: str) -> str:
        """A name of the IR that nothing else has, and that findings show as `name`."""
        name = identifier(name)
        count = self._uses[name] = self._uses.get(name, 0) + 1
        return name if count == 1 else f"{name}.{count - 1}"

    def _add(self, statement: str | Buffer, tail: str = "") -> None:
        self._lines.append((self._depth, statement, f" @{self.loc}{tail}" if self.loc else tail))

    def scalar_param(self, name: str, dtype: str) -> Var:
        var = Var(self.fresh(name), dtype)
        self.params.append(var)
        return var

    def tensor_param(self, name: str, dtype: str, shape: Sequence[Value],
                     **attrs: Operand) -> Buffer:
        buffer = Buffer(self.fresh(name), "GM", dtype, shape, attrs)
        self.params.append(buffer)
        return buffer

    def buffer(self, name: str, space: str, dtype: str, shape: Sequence[Value],
               **attrs: Operand) -> Buffer:
        buffer = Buffer(self.fresh(name), space, dtype, shape, attrs)
        self._add(buffer)
        return buffer

    def let(self, name: str, value: Value, dtype: str | None = None) -> Var:
        var = Var(self.fresh(name), dtype or scalars.dtype_of(value),
                  value if scalars.is_pure(value) else None)
        self._add(f"let {var}: {var.dtype} = {_text(value)}")
        return var

    def var(self, name: str, dtype: str, value: Value | None = None) -> Var:
        """With no value, it can also stand for a register of a vector function."""
        var = Var(self.fresh(name), dtype, mutable=True)
        self._add(f"var {var}: {dtype}" + ("" if value is None else f" = {_text(value)}"))
        return var

    def set(self, target: Var | Element, value: Value) -> None:
        self._add(f"set {target} = {_text(value)}")

    def call(self, op: str, /, *operands: Operand, **named: Operand) -> None:
        parts = [*map(_text, operands),
                 *(f"{name}={_text(value)}" for name, value in named.items() if value is not None)]
        self._add(f"{op}({', '.join(parts)})")

    def jump(self, keyword: str) -> None:
        """break, continue or return."""
        self._add(keyword)

    @contextlib.contextmanager
    def _block(self, head: str) -> Iterator[None]:
        self._add(head, " {")
        with self._body():
            yield

    @contextlib.contextmanager
    def _body(self) -> Iterator[None]:
        self._depth += 1
        yield
        self._depth -= 1
        self._lines.append((self._depth, "}", ""))

    @contextlib.contextmanager
    def _loop(self, head: str) -> Iterator[None]:
        self.open_loops += 1
        try:
            with self._block(head):
                yield
        finally:
            self.open_loops -= 1

    @contextlib.contextmanager
    def loop(self, name: str, start: Value, end: Value, step: Value = 1, dtype: str = "s64",
             **attrs: Operand) -> Iterator[Var]:
        var = Var(self.fresh(name), dtype)
        with self._loop(f"for {var}: {dtype} in {_text([start, end, step])[1:-1]}{_attrs(attrs)}"):
            yield var

    def while_(self, condition: Value, **attrs: Operand) -> contextlib.AbstractContextManager[None]:
        return self._loop(f"while {_text(condition)}{_attrs(attrs)}")

    def if_(self, condition: Value) -> contextlib.AbstractContextManager[None]:
        return self._block(f"if {_text(condition)}")

    def else_(self) -> contextlib.AbstractContextManager[None]:
        """Directly after an if_."""
        self._lines[-1] = (self._depth, "} else {", "")
        return self._body()

    def scope(self, word: str, **attrs: Operand) -> contextlib.AbstractContextManager[None]:
        return self._block(f"scope {word}{_attrs(attrs)}")

    def text(self) -> str:
        names = ", ".join(map(str, self.params))
        lines = [f"kernel {quoted(self.name)} ({names}){_attrs(self.attrs)}"]
        lines += [f"param {var}: {var.dtype}" for var in self.params if isinstance(var, Var)]
        lines += [f"param {param.declaration()}" for param in self.params
                  if isinstance(param, Buffer)]
        for depth, statement, tail in self._lines:
            if isinstance(statement, Buffer):
                statement = f"buffer {statement.declaration()}"
            lines.append("  " * depth + statement + tail)
        for (file, line, column, function, caller), number in self._locs.items():
            source = linecache.getline(file, line).rstrip()
            lines.append(f"@{number} {quoted(shown_path(file))} {line} {column} {quoted(function)} "
                         f"{quoted(source)}" + (f" @{caller}" if caller else ""))
        return "\n".join(lines) + "\n"
