"""The operations whose result has another shape: broadcasts, reductions and matmul."""
from __future__ import annotations

import builtins
import math
from typing import Any, Callable, Sequence

from ascsim.errors import Unsupported

from .. import kernels
from ..graph import Const, Tensor
from ..kernels import Refusal
from .casts import converted, is_float, need_tensor, number
from .elementwise import working_type

__all__ = ["broadcast", "matmul", "reduce_all", "reduce_any", "reduce_max", "reduce_mean",
           "reduce_min", "reduce_prod", "reduce_sum", "reshape", "sum"]


def broadcast(var: Any, shape: Sequence[int], output_dtype: str | None = None) -> Tensor:
    sizes = list(kernels.checked_shape(shape))
    if not isinstance(var, Tensor):
        usual = "int32" if isinstance(var, int) else "float16"
        own = var.dtype if isinstance(var, Const) else usual
        dtype = kernels.checked_dtype(output_dtype or own)
        return Tensor(sizes, dtype, "map", op="fill", a=number(var, dtype, "broadcast"))
    if len(var.shape) > len(sizes) or any(
            own not in (1, size) for own, size in zip(reversed(var.shape), reversed(sizes))):
        raise Refusal(f"{var} cannot be broadcast to {sizes}")
    if var.shape != sizes and kernels.size_of(var.dtype) == 8:
        raise Unsupported(f"broadcast of {var.dtype}")
    result = var if var.shape == sizes else Tensor(sizes, var.dtype, "broadcast", src=var)
    return converted(result, kernels.checked_dtype(output_dtype or var.dtype))


def reshape(tensor: Tensor, shape: Sequence[int]) -> Tensor:
    sizes = list(kernels.checked_shape(shape))
    if math.prod(sizes) != math.prod(need_tensor(tensor, "reshape").shape):
        raise Refusal(f"{tensor} cannot be reshaped to {sizes}")
    return tensor if tensor.shape == sizes else Tensor(sizes, tensor.dtype, "reshape", src=tensor)


def _reduced(op: str, x: Tensor, axis: Any, keepdims: bool) -> Tensor:
    """In its working type, which for sums and products of floats has 32 bits."""
    axes = kernels.checked_axes(axis, len(x.shape), x)
    working = working_type(x.dtype, f"reduce_{op}")
    working = "float32" if is_float(working) and op in ("sum", "prod") else working
    shape = [1 if d in axes else size for d, size in enumerate(x.shape)
             if keepdims or d not in axes]
    return Tensor(shape, working, "reduce", src=converted(x, working), op=op,
                  axes=builtins.sum(1 << d for d in axes))


def _reduction(op: str) -> Callable[..., Tensor]:
    def reduce(raw_tensor: Tensor, axis: Any, keepdims: bool = False, impl_mode: object = None,
               priority_flag: object = None) -> Tensor:
        x = need_tensor(raw_tensor, f"reduce_{op}")
        return converted(_reduced(op, x, axis, keepdims), x.dtype)
    return reduce


reduce_sum, reduce_prod = _reduction("sum"), _reduction("prod")
reduce_max, reduce_min = _reduction("max"), _reduction("min")
sum = reduce_sum


def reduce_mean(raw_tensor: Tensor, axis: Any, keepdims: bool = False) -> Tensor:
    x = need_tensor(raw_tensor, "reduce_mean")
    total = _reduced("sum", converted(x, "float32"), axis, keepdims)
    return converted(total / (math.prod(x.shape) // math.prod(total.shape)), x.dtype)


def _truth(op: str, x: Tensor, axis: Any, keepdims: bool) -> Tensor:
    truths = converted(converted(need_tensor(x, "a reduction"), "bool"), "float16")
    return converted(_reduced(op, truths, axis, keepdims), "bool")


def reduce_all(raw_tensor: Tensor, axis: Any, keepdims: bool = False) -> Tensor:
    return _truth("min", raw_tensor, axis, keepdims)


def reduce_any(raw_tensor: Tensor, axis: Any, keepdims: bool = False) -> Tensor:
    return _truth("max", raw_tensor, axis, keepdims)


_PRODUCTS = {"float16": ("float16", "float32"), "bfloat16": ("bfloat16", "float32"),
             "float32": ("float32",), "int8": ("int32", "float16")}


def matmul(tensor_a: Tensor, tensor_b: Tensor, trans_a: bool = False, trans_b: bool = False,
           format_a: str = "ND", format_b: str = "ND", alpha_num: float = 1.0,
           beta_num: float = 1.0, dst_dtype: str = "float16", tensor_bias: Tensor | None = None,
           quantize_params: object = None, format_out: str | None = None,
           compress_index: object = None, attrs: object = None, kernel_name: str = "") -> Tensor:
    a, b = need_tensor(tensor_a, "matmul"), need_tensor(tensor_b, "matmul")
    if {format_a, format_b, format_out or "ND"} != {"ND"}:
        raise Unsupported("matmul in a format other than ND")
    if (alpha_num, beta_num, quantize_params, compress_index) != (1, 1, None, None):
        raise Unsupported("matmul with alpha_num, beta_num, quantize_params or compress_index")
    if a.dtype != b.dtype or dst_dtype not in _PRODUCTS.get(a.dtype, ()):
        raise Refusal(f"matmul cannot make {dst_dtype} of {a} and {b}")
    if min(len(a.shape), len(b.shape)) < 2 or b.shape[:-2] not in ([], a.shape[:-2]):
        raise Refusal(f"matmul needs matrices in equal batches, but has {a} and {b}")
    (m, k), (terms, n) = a.shape[-2:][::-1 if trans_a else 1], b.shape[-2:][::-1 if trans_b else 1]
    if k != terms:
        raise Refusal(f"matmul needs as many terms on both sides, but has {a} and {b}")
    biases = ("int32",) if a.dtype == "int8" else ("float16", "float32")
    if tensor_bias is not None and (tensor_bias.shape != [n] or tensor_bias.dtype not in biases):
        raise Refusal(f"the bias for {b} must be {' or '.join(biases)}[{n}], not {tensor_bias}")
    return Tensor([*a.shape[:-2], m, n], dst_dtype, "matmul", a=a, b=b, bias=tensor_bias,
                  turn_a=int(trans_a), turn_b=int(trans_b))
