"""Copies, the cube, sync and debugging."""
from __future__ import annotations

from typing import Any, Sequence

from ascsim import ir
from ascsim.scalars import Value, Var

from ..script import function
from ..script.buffers import Buffer, Place, Tile, differ, region_of, require
from ..script.function import Operation

_PIPES = ("S", "V", "M", "MTE1", "MTE2", "MTE3", "FIX", "ALL")


def place(operand: Any) -> Place:
    """After `x = A[i, j]`, x can still stand for where a copy starts."""
    if isinstance(operand, Var):
        operand = function.current().loads.get(operand, operand)
    found: Place = operand if isinstance(operand, (Buffer, ir.Element)) else region_of(operand)
    return found


def copy(src: Place, dst: Place, enable_relu: bool = False, transpose: bool = False,
         pad_value: Value | None = None) -> Operation:
    src, dst = place(src), place(dst)
    require(not (isinstance(src, ir.Element) and isinstance(dst, ir.Element)),
            "T.copy takes its size from a buffer or a slice, but has two elements", AssertionError)
    if isinstance(src, Buffer) and isinstance(dst, Buffer) and not transpose:
        require(not differ(src.shape, dst.shape),
                f"T.copy of whole buffers needs equal shapes, not {src.shape} and {dst.shape}")
    return Operation("tl.copy", src, dst, enable_relu, transpose, pad_value)


def gemm_v0(A: Tile, B: Tile, C: Tile, transpose_A: bool = False, transpose_B: bool = False,
            init: Value = False) -> Operation:
    return Operation("tl.gemm_v0", *map(region_of, (A, B, C)), transpose_A, transpose_B, init)


def mma(A: Tile, B: Tile, C: Tile, init: Value = False) -> Operation:
    return Operation("tl.mma", *map(region_of, (A, B, C)), init)


def set_deq_scale(scale: Value) -> Operation:
    return Operation("tl.set_deq_scale", scale)


def _pipe(name: str) -> str:
    require(str(name).upper() in _PIPES, f"{name!r} is not one of {', '.join(_PIPES).lower()}")
    return name.upper()


def set_flag(src: str, dst: str, eventId: Value) -> Operation:
    return Operation("isa.set_flag", _pipe(src), _pipe(dst), eventId)


def wait_flag(src: str, dst: str, eventId: Value) -> Operation:
    return Operation("isa.wait_flag", _pipe(src), _pipe(dst), eventId)


def pipe_barrier(pipe: str) -> Operation:
    return Operation("isa.pipe_barrier", _pipe(pipe))


def barrier_all() -> Operation:
    return pipe_barrier("ALL")


def set_cross_flag(pipe: str, flag: Value, mode: int = 2) -> Operation:
    return Operation("tl.set_cross_flag", _pipe(pipe), flag, mode)


def wait_cross_flag(flag: Value, pipe: str = "") -> Operation:
    """The real compiler reads `pipe` only for the A5 platform."""
    return Operation("tl.wait_cross_flag", flag)


def sync_all() -> Operation:
    return Operation("tl.sync_all")


def printf(format_str: str, *args: Any) -> Operation:
    values = (ir.address_of(arg.array) if isinstance(arg, Buffer) else arg for arg in args)
    return Operation("tl.printf", format_str, *values)


def dump_tensor(tensor: Buffer, desc: int, dump_size: Value,
                shape_info: Sequence[Value] = ()) -> Operation:
    require(isinstance(desc, int) and 0 <= desc < 1 << 32, "desc must be a uint32")
    return Operation("tl.dump_tensor", region_of(tensor), desc, dump_size)
