"""TIK's h_ calls, which take whole tensors or slices. Each is a core operation of the IR.

A slice of UB that is not plainly aligned is worked on in an aligned copy."""
from __future__ import annotations

import contextlib
from typing import Any, Callable, Iterator

from ascsim import ir, scalars
from ascsim.errors import Unsupported

from ..kernels import Refusal, checked_axes
from .builder import Builder, rounding
from .tensor import Tensor, need_same_type, need_tensor, product
from .values import differ, is_multiple, value_of


def _squeezed(one: Tensor) -> list[str]:
    return [str(size) for size in one.sizes if str(size) != "1"]


def _need_same_shape(who: str, first: Tensor, *others: Tensor) -> None:
    for other in others:
        a, b = _squeezed(first), _squeezed(other)
        if all(size.isdigit() for size in a + b) and a != b:
            raise Refusal(f"{who} needs equal shapes, but has {first} and {other}")


def _has_aligned_rows(one: Tensor) -> bool:
    rows = [stride for size, stride in zip(one.sizes[:-1], one.strides) if str(size) != "1"]
    return one.is_aligned() and str(one.strides[-1]) == "1" and all(
        is_multiple(stride, 32 // one.width) for stride in rows)


class WholeCalls(Builder):
    def _staged(self, one: Tensor) -> ir.Region:
        if not all(isinstance(size, int) for size in one.sizes) or one.width not in (2, 4):
            raise Unsupported(f"an h_ call on {one}, whose rows may not be aligned")
        self.composite("an h_ call on rows that are not aligned")
        padded = [*one.sizes[:-1], scalars.ceil_div(one.sizes[-1], 32) * 32]
        buffer = self.program.buffer(one.name, "UB", one.buffer.dtype, padded)
        return ir.Region(buffer, [0] * len(padded), one.sizes)

    @contextlib.contextmanager
    def _operands(self, dst: Tensor, *sources: Any) -> Iterator[list[ir.Operand]]:
        tensors = [one for one in (dst, *sources) if isinstance(one, Tensor)]
        is_flat = all(one.is_contiguous() and (one.space == "GM" or one.is_aligned())
                      for one in tensors)
        # A copy from GM fills its last block, which may belong to the rest of the tensor.
        row = product(dst.sizes) if is_flat else dst.sizes[-1]
        spills = (tensors[-1].space == "GM" and not is_multiple(row, 32 // dst.width)
                  and str(product(dst.sizes)) != str(dst.buffer.shape[0]))
        with self.new_stmt_scope():
            places: dict[Tensor, ir.Operand] = {}
            staged = [one for one in tensors if one.space == "UB" and (
                not (is_flat or _has_aligned_rows(one)) or (one is dst and spills))]
            for one in tensors:
                if one not in places:
                    places[one] = self._staged(one) if one in staged else one.view()
            for one in staged:
                if any(one is source for source in sources):
                    self.program.call("move", places[one], one.view())
            yield [places[one] if isinstance(one, Tensor) else value_of(one)
                   for one in (dst, *sources)]
            if dst in staged:
                self.program.call("move", dst.view(), places[dst])

    def _apply(self, who: str, op: str, dst: Tensor, *sources: Any, **named: ir.Operand) -> None:
        tensors = [need_tensor(one, who, "UB") for one in (dst, *sources)
                   if one is dst or isinstance(one, Tensor)]
        _need_same_shape(who, *tensors)
        if op != "cast":
            need_same_type(who, *tensors)
        with self._operands(dst, *sources) as operands:
            self.program.call(op, *operands, **named)

    def h_data_move(self, dst: Tensor, src: Tensor) -> None:
        tensors = [need_tensor(one, "h_data_move", "GM", "UB") for one in (dst, src)]
        _need_same_shape("h_data_move", *tensors)
        need_same_type("h_data_move", *tensors)
        with self._operands(dst, src) as operands:
            self.program.call("copy", *operands)

    def h_duplicate(self, dst: Tensor, src: Any) -> None:
        self._apply("h_duplicate", "fill", dst, value_of(src))

    def h_cast(self, dst: Tensor, src: Tensor, round_mode: str = "") -> None:
        mode = rounding(round_mode)
        self._apply("h_cast", "cast", dst, src, mode=None if mode == "none" else mode)

    def _reduce_whole(self, kind: str, dst: Tensor, src: Tensor, axis: Any) -> None:
        who, rank = f"h_reduce_{kind}", len(need_tensor(src, f"h_reduce_{kind}", "UB").sizes)
        need_same_type(who, need_tensor(dst, who, "UB"), src)
        axes = list(range(rank)) if axis is None else checked_axes(axis, rank, src)
        first, end = axes[0], axes[-1] + 1
        if axes != list(range(first, end)) or (first > 0 and end < rank):
            raise Unsupported(f"{who} along axes that are neither the first nor the last")
        cut = first if end == rank else end
        matrix = src if rank == 2 and cut == 1 else src.reshape(
            [product(src.sizes[:cut]), product(src.sizes[cut:])])
        kept = matrix.sizes[end < rank]
        if differ(kept, product(dst.sizes)):
            raise Refusal(f"{who} of {src} along {axes} does not give {dst}")
        with self._operands(dst.flatten()) as (result,):
            rows: ir.Operand = matrix.view()
            if not matrix.is_aligned():
                rows, source = self._staged(matrix), rows
                self.program.call("move", rows, source)
            self.composite(who).call(f"reduce_{kind}", result, rows, int(end == rank))


def _elementwise(op: str, who: str) -> Callable[..., None]:
    def binary(self: WholeCalls, dst: Tensor, src0: Tensor, src1: Any) -> None:
        self._apply(who, op, dst, need_tensor(src0, who, "UB"), src1)

    def unary(self: WholeCalls, dst: Tensor, src: Tensor) -> None:
        self._apply(who, op, dst, need_tensor(src, who, "UB"))

    if op in _BINARY:
        return binary
    return unary


def _reduction(kind: str) -> Callable[..., None]:
    def reduce(self: WholeCalls, dst: Tensor, src: Tensor, axis: Any = None) -> None:
        self._reduce_whole(kind, dst, src, axis)

    return reduce


_BINARY = ("add", "sub", "mul", "div", "max", "min", "and", "or")
for _op in (*_BINARY, "exp", "ln", "abs", "relu", "sqrt", "rsqrt", "sin", "cos", "not"):
    setattr(WholeCalls, f"h_{_op}", _elementwise(_op, f"h_{_op}"))
setattr(WholeCalls, "h_rec", _elementwise("reciprocal", "h_rec"))
for _op in ("sum", "max", "min"):
    setattr(WholeCalls, f"h_reduce_{_op}", _reduction(_op))
