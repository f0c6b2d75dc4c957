"""A kernel while it is being read and afterwards, and the operations that become its statements."""
from __future__ import annotations

import contextlib
import contextvars
import sys
from dataclasses import dataclass
from typing import Any, Callable, Iterator, Mapping

from ascsim import ir, reader, scalars
from ascsim.errors import CompileError, SourceError, Unsupported, is_own_file
from ascsim.scalars import Expr, Value, Var

from .buffers import Buffer, TensorType
from .dtypes import DataType, ScalarType, Symbol, stored_as


@dataclass(frozen=True)
class Options:
    """What tilelang.compile is told about how to compile."""

    target: str
    platform: str
    pass_configs: Mapping[str, Any]


# It selects the chip, and gives what the IR's first line is to say to the passes.
Dialect = Callable[[Options], Mapping[str, ir.Operand]]


@dataclass
class KernelParam:
    name: str  # in the IR
    dtype: DataType
    shape: list[Value]
    is_tensor: bool

    def is_scalar(self) -> bool:
        return not self.is_tensor


_current: contextvars.ContextVar[PrimFunc] = contextvars.ContextVar("function")


def current() -> PrimFunc:
    ir.current()  # which says what is wrong outside a kernel
    return _current.get()


class PrimFunc:
    """What T.prim_func makes of a function."""

    def __init__(self, name: str, dialect: Dialect) -> None:
        self.__name__, self.dialect = name, dialect
        self.program = ir.Program(name)
        self.params: list[KernelParam] = []
        self.symbols: dict[Symbol, str] = {}  # with their names in the IR
        self.blocks: Value | None = None  # from T.Kernel
        self.stages = 1  # the most of any T.Pipelined, by which a pass may multiply a workspace
        self.is_compiled = False

        # These serve the reading only.
        self.next_name = "buffer"  # the target of the assignment in hand
        self.allocated = 0  # buffers since that assignment began
        self.loads: dict[Var, ir.Element] = {}  # what `x = A[i, j]` was bound to
        self.unused: list[Operation] = []
        self.in_kernel = False
        self.unrolling: list[int] = []  # open_loops at each loop that the reader unrolls

    @contextlib.contextmanager
    def reading(self) -> Iterator[None]:
        token = _current.set(self)
        try:
            with self.program.writing():
                yield
        finally:
            _current.reset(token)

    def buffer_name(self) -> str:
        """The buffers of one assignment, as in a list, are numbered."""
        self.allocated += 1
        return self.next_name + (f"_{self.allocated - 1}" if self.allocated > 1 else "")

    def add_param(self, name: str, kind: Any) -> Buffer | Var:
        if isinstance(kind, TensorType):
            array = self.program.tensor_param(name, stored_as(kind.dtype), kind.shape)
            self.params.append(KernelParam(array.name, kind.dtype, kind.shape, True))
            return Buffer(array, kind.dtype)
        if not isinstance(kind, (ScalarType, Symbol)):
            raise CompileError.also(TypeError)(
                f"{name} needs an annotation such as T.Tensor(shape, dtype) or T.int32")
        var = self.program.scalar_param(name, stored_as(kind.dtype))
        self.params.append(KernelParam(var.op, DataType(kind.dtype), [], False))
        return var

    def add_symbols(self, value: Value) -> None:
        """Each symbol in a parameter's extent becomes a parameter too."""
        if isinstance(value, Symbol) and value not in self.symbols:
            name = value.name
            while any(name == str(param) for param in self.program.params):
                name += "_"  # arguments go by name
            value.op = self.symbols[value] = self.program.scalar_param(name, value.dtype).op
        for operand in value.args if isinstance(value, Expr) else ():
            self.add_symbols(operand)

    def _name_symbols(self) -> None:
        for symbol, name in self.symbols.items():
            symbol.op = name

    def evaluate(self, value: Value, known: Mapping[str, int | float]) -> int:
        """An extent, from the scalar parameters by their names in the IR."""
        self._name_symbols()
        return int(scalars.evaluate(value, known))

    def text(self, name: str, attributes: Mapping[str, ir.Operand]) -> str:
        self._name_symbols()
        own = self.program.attrs
        self.program.name, self.program.attrs = name, {**attributes, **own}
        try:
            return self.program.text()
        finally:
            self.program.attrs = own

    def script(self) -> str:
        return self.text(self.__name__, {})

    __str__ = script

    def __call__(self, *args: Any, **kwargs: Any) -> None:
        raise CompileError.also(TypeError)(
            f"{self.__name__} must go through tilelang.jit or tilelang.compile before it is called")


def _location(program: ir.Program) -> int:
    """That of the statement in hand, or of the line in a plain function that it calls."""
    frames = []
    frame: Any = sys._getframe()
    while frame and frame.f_globals is not vars(reader):
        if not is_own_file(frame.f_code.co_filename) and frame.f_code.co_name != "<module>":
            frames.append(frame)
        frame = frame.f_back
    loc = program.loc
    for frame in reversed(frames):
        loc = program.locate(frame.f_code.co_filename, frame.f_lineno, 0, frame.f_code.co_name, loc)
    return loc


class Operation:
    """What T.copy and the like return. It takes effect only where it is a statement's value, so a
    plain function contributes the one operation that it returns."""

    def __init__(self, name: str, /, *operands: Any, **named: Any) -> None:
        function = current()
        self.name, self.operands, self.named = name, operands, named
        self.loc = _location(function.program)
        self.lost = SourceError("this operation is left out of the kernel, as the real compiler "
                                "leaves it: a plain function gives only what it returns")
        function.unused.append(self)

    def emit(self) -> None:
        function = current()
        function.unused = [other for other in function.unused if other is not self]
        function.program.loc = self.loc
        self.write(function.program)

    def write(self, program: ir.Program) -> None:
        program.call(self.name, *map(_operand, self.operands),
                     **{name: _operand(value) for name, value in self.named.items()})


class Jump(Operation):
    def write(self, program: ir.Program) -> None:
        if program.open_loops in current().unrolling:  # it would leave the loop around that one
            raise Unsupported(f"{self.name} in a loop that is unrolled explicitly")
        program.jump(self.name)


def _operand(value: Any) -> Any:
    return value.array if isinstance(value, Buffer) else value


def warn(what: SourceError) -> None:
    print(f"{what.place}warning: {what.message}", file=sys.stderr)
