"""What a build leaves behind, and what the DSL and TIK both need to get there."""
from __future__ import annotations

import abc
import importlib
import math
import numbers
from dataclasses import dataclass
from typing import Any, Iterable, Sequence

from ascsim import ir, runtime, scalars, tensors
from ascsim.errors import CompileError, user_place

Refusal = CompileError.also(RuntimeError)

_DTYPES = ("bool", "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64",
           "float16", "bfloat16", "float32")


def chip() -> runtime.Chip:
    return runtime.require_family("a2", "TBE")


def checked_dtype(dtype: object) -> str:
    name = str(dtype).lower()
    if name not in _DTYPES:
        raise Refusal(f"{dtype} is not one of the types {', '.join(_DTYPES)}")
    return name


def ir_dtype(dtype: str) -> str:
    return "s8" if dtype == "bool" else tensors.dtype_named(dtype)


def size_of(dtype: str) -> int:
    return scalars.bits_of(ir_dtype(dtype)) // 8


def sizes_in(shape: Any) -> tuple[Any, ...]:
    if not isinstance(shape, Iterable) or isinstance(shape, str):
        raise Refusal(f"a shape is a list or a tuple, such as (128,), not {shape!r}")
    return tuple(shape)


def checked_shape(shape: Iterable[Any]) -> tuple[int, ...]:
    sizes = sizes_in(shape)
    if not all(isinstance(size, numbers.Integral) and 0 < int(size) < 1 << 31 for size in sizes):
        raise Refusal(f"each size of a shape must be a positive whole number, not {list(sizes)}")
    return tuple(map(int, sizes))


def as_list(things: Any) -> list[Any]:
    return list(things) if isinstance(things, (list, tuple)) else [things]


def checked_axes(axis: Any, rank: int, owner: object) -> list[int]:
    """One or several, counted from the front and in order."""
    if not all(isinstance(one, numbers.Integral) and -rank <= int(one) < rank
               for one in as_list(axis)):
        raise Refusal(f"{owner} has no axis {axis}")
    return sorted({int(one) % rank for one in as_list(axis)})


def new_program(name: str, **attrs: ir.Operand) -> ir.Program:
    return ir.Program(name, family=chip().family, language="tbe", schedule=1, **attrs)


def locate(program: ir.Program, place: tuple[str, int] | None = None) -> None:
    """What follows belongs to that place, or to the user's line that is running."""
    file, line = place or user_place()
    program.loc = program.locate(file, line) if file else 0


@dataclass
class Port:
    """A tensor in GM."""

    name: str
    dtype: str
    shape: tuple[int, ...]
    is_output: bool
    content: bytes | None = None  # that an output starts with

    def new_array(self) -> Any:
        numpy, dtype = importlib.import_module("numpy"), tensors.dtype_named(self.dtype)
        if self.content is None:
            return tensors.empty(self.shape, dtype, numpy.empty(0))
        flat = numpy.frombuffer(bytearray(self.content), tensors.numpy_dtype(dtype))
        return flat[:math.prod(self.shape)].reshape(self.shape)

    def check(self, array: Any) -> None:
        dtype = tensors.long_name(tensors.dtype_of(array))
        if dtype != self.dtype or array.size != math.prod(self.shape):
            raise Refusal(f"{self.name} is {self.dtype}{list(self.shape)}, but is given "
                          f"{dtype}{list(array.shape)}")


class Built(abc.ABC):
    """Its parameters are the ports, then any scalars, then workspaces and constants, and then
    the temporaries that the compiler keeps."""

    def __init__(self, name: str, ports: list[Port], blocks: int) -> None:
        self.name, self.ports, self.blocks = name, ports, blocks
        self.workspaces: list[Port] = []
        built.append(self)

    @abc.abstractmethod
    def text(self, names: Sequence[str]) -> str:
        """The IR, with these names for the ports and then the workspaces."""

    def distinct_names(self, of_ports: Sequence[str]) -> list[str]:
        """For `text`. An operator may give several tensors one name, but arguments go by name."""
        names: list[str] = []
        for name in map(ir.identifier, [*of_ports, *(port.name for port in self.workspaces)]):
            while name in names:
                name += "_"
            names.append(name)
        return names

    def launch(self, arrays: Sequence[Any], values: Sequence[object] = ()) -> None:
        """Takes a NumPy array for each port, and a number for each scalar."""
        kernel = runtime.Kernel(self.text(self.distinct_names([port.name for port in self.ports])))
        args = [*arrays, *values, *(port.new_array() for port in self.workspaces)]
        added = [Port(param.name, param.dtype, param.shape or (1,), True)
                 for param in kernel.params[len(args):]]
        kernel.launch(self.blocks, [*args, *(port.new_array() for port in added)])


built: list[Built] = []  # in this process, in order
