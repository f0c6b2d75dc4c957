"""TIK's tensors. Each is a view of a flat buffer; to an instruction it is only where it starts."""
from __future__ import annotations

import dataclasses
import functools
import operator
from dataclasses import dataclass
from typing import Any, Sequence

from ascsim import ir, scalars
from ascsim.scalars import Value

from .. import kernels
from ..kernels import Refusal
from .values import Expr, assigned, differ, index_of, is_multiple


def product(sizes: Sequence[Value]) -> Value:
    return functools.reduce(operator.mul, sizes, 1)


def packed_strides(shape: Sequence[Value]) -> tuple[Value, ...]:
    return tuple(product(shape[d + 1:]) for d in range(len(shape)))


def _plus(a: Value, b: Value) -> Value:
    return b if isinstance(a, int) and a == 0 else a if isinstance(b, int) and b == 0 else a + b


@dataclass
class Lifetime:
    """Ends with the block that declares a tensor."""

    has_ended: bool = False


@dataclass(frozen=True, eq=False)
class Tensor:
    program: ir.Program
    buffer: ir.Buffer
    name: str
    scope: str
    dtype: str
    sizes: tuple[Value, ...]
    strides: tuple[Value, ...]
    lifetime: Lifetime
    offset: Value = 0  # in elements

    def __repr__(self) -> str:
        return f"{self.name} ({self.dtype}{list(self.sizes)} in {self.space})"

    @property
    def shape(self) -> list[Any]:
        return [size if isinstance(size, int) else Expr(size) for size in self.sizes]

    @property
    def size(self) -> Any:
        return product(self.shape)

    @property
    def space(self) -> str:
        return self.buffer.space

    @property
    def width(self) -> int:
        return kernels.size_of(self.dtype)

    def is_contiguous(self) -> bool:
        return all(str(size) == "1" or str(own) == str(packed) for size, own, packed
                   in zip(self.sizes, self.strides, packed_strides(self.sizes)))

    def is_aligned(self) -> bool:
        return is_multiple(self.offset, 32 // self.width)

    def reshape(self, new_shape: Sequence[Any]) -> Tensor:
        sizes = tuple(map(index_of, kernels.sizes_in(new_shape)))
        if not self.is_contiguous() or differ(product(sizes), product(self.sizes)):
            raise Refusal(f"{self} cannot be reshaped to {list(sizes)}")
        return dataclasses.replace(self, sizes=sizes, strides=packed_strides(sizes))

    def flatten(self) -> Tensor:
        return self.reshape([product(self.sizes)])

    def reinterpret_cast_to(self, dtype: str) -> Tensor:
        dtype = kernels.checked_dtype(dtype)
        width = kernels.size_of(dtype)
        sizes = (*self.sizes[:-1], self.sizes[-1] * self.width // width)
        if not self.is_contiguous() or (
                isinstance(self.sizes[-1], int) and self.sizes[-1] * self.width % width):
            raise Refusal(f"{self} cannot be seen as {dtype}")
        self.check_alive()
        kernels.locate(self.program)
        start = ir.address_of(self.region(1))
        buffer = self.program.buffer(self.name, self.space, kernels.ir_dtype(dtype), [
            (product(self.buffer.shape) - self.offset) * self.width // width], at=start)
        return dataclasses.replace(self, buffer=buffer, dtype=dtype, sizes=sizes,
                                   strides=packed_strides(sizes), offset=0)

    def __getitem__(self, key: Any) -> Tensor:
        """One index counts through all the elements. A dimension that is indexed stays, as 1."""
        keys = kernels.as_list(key)
        if len(keys) == 1 and len(self.sizes) > 1:
            return self._flat()[keys[0]]
        if len(keys) != len(self.sizes):
            raise Refusal(f"{self} takes 1 or {len(self.sizes)} indices, not {len(keys)}")
        parts = [self._part(*each) for each in zip(keys, self.sizes, self.strides)]
        offsets, sizes, strides = zip(*parts)
        return dataclasses.replace(self, sizes=sizes, strides=strides,
                                   offset=functools.reduce(_plus, offsets, self.offset))

    def _flat(self) -> Tensor:
        return dataclasses.replace(self, sizes=(product(self.sizes),), strides=(1,))

    def _part(self, key: Any, size: Value, stride: Value) -> tuple[Value, Value, Value]:
        first = (key.start if key.start is not None else 0) if isinstance(key, slice) else key
        start = index_of(first)
        if isinstance(start, int) and (start < 0 or (isinstance(size, int) and start >= size > 1)):
            raise Refusal(f"the index {start} is outside {self}")
        offset = start if str(stride) == "1" or str(start) == "0" else start * stride
        if not isinstance(key, slice):
            return offset, 1, stride
        step = 1 if key.step is None else operator.index(key.step)
        end = size if key.stop is None else index_of(key.stop)
        if step < 1 or (isinstance(end - size, int) and end > size):
            raise Refusal(f"the slice {start}:{end}:{step} does not suit {self}")
        length = scalars.simplify(end - start)
        return offset, length if step == 1 else scalars.ceil_div(length, step), stride * step

    def __setitem__(self, key: Any, value: Any) -> None:
        self[key].set_as(value)

    def set_as(self, value: Any, dst_offset: Any = 0, src_offset: Any = None) -> None:
        kernels.locate(self.program)
        source = value if src_offset is None else value[src_offset]
        self.program.set(self._flat()[dst_offset].element(), assigned(self, source))

    def check_alive(self) -> None:
        if self.lifetime.has_ended:
            raise Refusal(f"{self} is used after the block that declares it")

    def element(self) -> ir.Element:
        self.check_alive()
        return ir.Element(self.buffer, [self.offset])

    def region(self, size: Value) -> ir.Region:
        """So many bytes from its start, which are all that an instruction may touch."""
        self.check_alive()
        return ir.Region(self.buffer, [self.offset], [scalars.ceil_div(size, self.width)])

    def view(self) -> ir.Buffer:
        """With its own shape and strides."""
        return self.program.buffer(
            self.name, self.space, self.buffer.dtype, self.sizes, at=ir.address_of(self.region(1)),
            strides=None if self.is_contiguous() else self.strides)


def need_tensor(thing: Any, who: str, *spaces: str) -> Tensor:
    if not isinstance(thing, Tensor):
        raise Refusal(f"{who} takes a Tensor here, not a {type(thing).__name__}")
    if thing.space not in spaces:
        raise Refusal(f"{who} takes a tensor in {' or '.join(spaces)} here, not {thing}")
    return thing


def need_same_type(who: str, first: Tensor, *others: Tensor) -> None:
    for other in others:
        if other.dtype != first.dtype:
            raise Refusal(f"{who} needs equal types, but has {first} and {other}")
