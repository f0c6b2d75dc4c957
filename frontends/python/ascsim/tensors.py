"""PyTorch's and NumPy's tensors, alike. Neither package is imported for the sake of the other.

A dtype is one of ascsim's names (s8 to u64, f16, bf16, f32, f64, e4m3, e5m2, e8m0, hif8, e2m1,
e1m2), or "bool". A tensor of a 4-bit type has two values in each element. Any other type keeps the
name that its package gives it.
"""
from __future__ import annotations

import importlib
import sys
from typing import Any, Sequence

from . import storage
from .errors import Unsupported

Tensor = Any

_LONG_NAMES = {
    "s8": "int8", "u8": "uint8", "s16": "int16", "u16": "uint16", "s32": "int32", "u32": "uint32",
    "s64": "int64", "u64": "uint64", "f16": "float16", "bf16": "bfloat16", "f32": "float32",
    "f64": "float64", "e4m3": "float8_e4m3fn", "e5m2": "float8_e5m2", "e8m0": "float8_e8m0fnu",
    "hif8": "hifloat8", "e2m1": "float4_e2m1fn_x2", "e1m2": "float4_e1m2fn_x2", "bool": "bool",
}
_SHORT_NAMES = {long: short for short, long in _LONG_NAMES.items()}


def dtype_named(name: object) -> str:
    """Our name for "float16", torch.float16 or a NumPy dtype."""
    text = str(name).rpartition(".")[2]
    return _SHORT_NAMES.get(text, text)


def long_name(dtype: str) -> str:
    """The reverse: "float16" for "f16"."""
    return _LONG_NAMES.get(dtype, dtype)


def is_torch(value: object) -> bool:
    return isinstance(value, getattr(sys.modules.get("torch"), "Tensor", ()))


def is_tensor(value: object) -> bool:
    return is_torch(value) or isinstance(value, getattr(sys.modules.get("numpy"), "ndarray", ()))


def dtype_of(tensor: Tensor) -> str:
    if is_torch(tensor):
        return dtype_named(tensor.dtype)
    tagged: str | None = (tensor.dtype.metadata or {}).get("ascsim")
    return tagged or dtype_named(tensor.dtype)


def shape_of(tensor: Tensor) -> tuple[int, ...]:
    return tuple(tensor.shape)


def is_contiguous(tensor: Tensor) -> bool:
    return bool(tensor.is_contiguous() if is_torch(tensor) else tensor.flags.c_contiguous)


def numpy_dtype(dtype: str) -> Any:
    """A type that NumPy lacks is that of ml_dtypes if the script uses it. Otherwise it is held as
    unsigned integers, tagged so that dtype_of knows them."""
    numpy = importlib.import_module("numpy")
    try:
        return numpy.dtype(long_name(dtype))
    except TypeError:
        return numpy.dtype("uint16" if dtype == "bf16" else "uint8", metadata={"ascsim": dtype})


def empty(shape: Sequence[int], dtype: str, like: Tensor = None) -> Tensor:
    """A tensor that counts as never written, of the same package as `like`. With no such tensor it
    is PyTorch's if the script has imported that. A PyTorch tensor is on the npu device."""
    if is_torch(like) or (not is_tensor(like) and "torch" in sys.modules):
        torch = sys.modules["torch"]
        if not hasattr(torch, long_name(dtype)):
            raise Unsupported(f"a {long_name(dtype)} tensor in PyTorch {torch.__version__}")
        return torch.empty(tuple(shape), dtype=getattr(torch, long_name(dtype)), device="npu")
    array = importlib.import_module("numpy").empty(tuple(shape), numpy_dtype(dtype))
    storage.of_numpy(array).mark_unwritten(dtype)
    return array
