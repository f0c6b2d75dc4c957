"""Buffers and variables, and where they lie."""
from __future__ import annotations

from typing import Any, Callable, Mapping

from ascsim import ir, scalars
from ascsim.errors import Unsupported
from ascsim.scalars import Value

from ..intrinsics import Layout
from ..script import function
from ..script.buffers import Buffer, constant, require, shape_from
from ..script.dtypes import convert, stored_as
from ..script.frames import meta_var
from ..script.function import Operation

_SCOPES = {"shared": "UB", "shared.l1": "L1", "shared.dyn": "shared", "wmma.matrix_a": "L0A",
           "wmma.matrix_b": "L0B", "wmma.accumulator": "L0C", "local.fragment": "fragment"}
_C_TYPES = {"half": "float16", "float": "float32", "int": "int32"}  # the others end in _t


def _allocate(shape: Any, dtype: Any, scope: str) -> Buffer:
    kernel = function.current()
    require(kernel.in_kernel, "a buffer is allocated inside `with T.Kernel(...)`")
    if scope not in _SCOPES:
        raise Unsupported(f'a buffer of scope "{scope}"')
    extents = [constant(extent, "the shape of an on-chip buffer") for extent in shape_from(shape)]
    array = kernel.program.buffer(kernel.buffer_name(), _SCOPES[scope], stored_as(dtype), extents)
    return Buffer(array, dtype)


def _allocator(scope: str) -> Callable[[Any, Any], Buffer]:
    return lambda shape, dtype: _allocate(shape, dtype, scope)


alloc_ub, alloc_L1 = _allocator("shared"), _allocator("shared.l1")
alloc_L0A, alloc_L0B = _allocator("wmma.matrix_a"), _allocator("wmma.matrix_b")
alloc_L0C = _allocator("wmma.accumulator")


def alloc_shared(shape: Any, dtype: Any, scope: str = "shared.dyn") -> Buffer:
    return _allocate(shape, dtype, "shared" if dtype == "bool" else scope)


def alloc_fragment(shape: Any, dtype: Any, scope: str = "local.fragment") -> Buffer:
    return _allocate(shape, dtype, scope)


def alloc_var(dtype: Any, *args: Any, scope: str = "local.var",
              init: Value | None = None) -> Any:
    """The first value and the scope may also be given by position."""
    values = [arg for arg in (*args, init) if arg is not None and not isinstance(arg, str)]
    require(len(values) <= 1 and len(args) <= 2, "T.alloc_var takes one first value", TypeError)
    for word in (scope, *args):
        if isinstance(word, str) and word != "local.var":
            raise Unsupported(f'T.alloc_var with scope "{word}"')
    kernel, first = function.current(), values[0] if values else 0
    if isinstance(first, scalars.Expr):  # an ordinary store, which only some cores may make
        var = kernel.program.var(kernel.next_name, stored_as(dtype), 0)
        kernel.program.set(var, convert(first, dtype))
    else:
        var = kernel.program.var(kernel.next_name, stored_as(dtype), convert(first, dtype))
    return meta_var(var)  # the name is to stand for the variable, not for its present value


def view(src: Buffer, shape: Any = None, dtype: Any = None) -> Buffer:
    kernel, dtype = function.current(), dtype or src.dtype
    start = ir.address_of(ir.Element(src.array, [0] * len(src.shape)))
    return Buffer(kernel.program.buffer(kernel.next_name, src.array.space, stored_as(dtype),
                                        shape_from(src.shape if shape is None else shape),
                                        at=start), dtype)


def reshape(src: Buffer, shape: Any) -> Buffer:
    return view(src, shape)


def reinterpretcast(dst: Buffer, src: Buffer, casttype: str) -> Operation:
    """The real one declares dst anew, with elements of the C type."""
    if _C_TYPES.get(casttype, casttype.removesuffix("_t")) != dst.dtype:
        raise Unsupported(f"T.reinterpretcast to {casttype} of {dst}, which is {dst.dtype},")
    return Operation("tl.reinterpretcast", dst, src)


def _annotate(operation: str, buffer: Buffer, value: ir.Operand) -> None:
    require(isinstance(buffer, Buffer), "only a whole buffer can be annotated", AttributeError)
    ir.current().call(operation, buffer.array, value)


def annotate_address(address_map: Mapping[Buffer, int]) -> None:
    for buffer, address in address_map.items():
        _annotate("tl.annotate_address", buffer, constant(address, "an address"))


def annotate_layout(layout_map: Mapping[Buffer, Layout]) -> None:
    for buffer, layout in layout_map.items():
        require(isinstance(layout, Layout), "a layout comes from tilelang.intrinsics", TypeError)
        _annotate("tl.annotate_layout", buffer, layout.word)
