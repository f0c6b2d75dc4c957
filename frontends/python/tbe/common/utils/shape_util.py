"""Arithmetic on shapes."""
from __future__ import annotations

import functools
import itertools
import math
from typing import Any, Mapping, Sequence

from ascsim.errors import lacking

from ... import kernels
from ...kernels import Refusal

__getattr__ = functools.partial(lacking, __name__)

Shape = list[int]


def shape_to_list(shape: Sequence[int]) -> Shape:
    return [int(size) for size in shape]


def scalar2tensor_one(shape: Sequence[int]) -> Sequence[int]:
    return shape or [1]


def unify_broadcast_shapes(shapes: Sequence[Sequence[int]], op_name: str = "") -> tuple[Shape, ...]:
    """Each at the largest rank, and then the shape of the result."""
    rank = max(map(len, shapes))
    padded = [[1] * (rank - len(shape)) + shape_to_list(shape) for shape in shapes]
    if any(len(set(sizes) - {1}) > 1 for sizes in zip(*padded)):
        raise Refusal(f"the shapes {' and '.join(str(shape_to_list(shape)) for shape in shapes)} "
                      "cannot be broadcast together")
    return (*padded, [max(sizes) for sizes in zip(*padded)])


def broadcast_shapes(shape1: Sequence[int], shape2: Sequence[int], op_name: str = "",
                     param_name_input1: str = "", param_name_input2: str = "") -> tuple[Shape, ...]:
    return unify_broadcast_shapes([shape1, shape2])


produce_shapes = broadcast_shapes


def refine_shapes_for_broadcast(shape1: Sequence[int],
                                shape2: Sequence[int]) -> tuple[Shape, Shape]:
    """Merges the neighbouring axes that are broadcast alike."""
    pairs = [pair for pair in zip(*broadcast_shapes(shape1, shape2)[:2]) if pair != (1, 1)]
    runs = [list(run) for _, run in itertools.groupby(pairs, lambda p: (p[0] == 1, p[1] == 1))]
    first, second = ([math.prod(pair[i] for pair in run) for run in runs] or [1] for i in (0, 1))
    return first, second


def axis_check(shape_len: int, axis: Any) -> Any:
    """Counted from the front, and if there are several, in order."""
    axes = kernels.checked_axes(axis, shape_len, f"a shape of rank {shape_len}")
    return axes if isinstance(axis, (list, tuple)) else axes[0]


def refine_axis(axis: Any, shape: Sequence[int]) -> Any:
    return axis_check(len(shape), kernels.as_list(axis))


def shape_refine(shape: Sequence[int], reduce_axis: Any = None, keep_dims: bool = True) -> Any:
    """Drops the axes of size 1 that are not reduced."""
    if reduce_axis is None:
        return [int(size) for size in shape if size != 1] or [1]
    axes = refine_axis(reduce_axis, shape)
    kept = [d for d, size in enumerate(shape) if size != 1 or d in axes]
    return [int(shape[d]) for d in kept] or [1], [kept.index(d) for d in axes]


def variable_shape(inputs: Sequence[Mapping[str, Any]], op_mode: str = "elewise") -> list[Shape]:
    shapes = [shape_to_list(one["shape"]) for one in inputs]
    return list(unify_broadcast_shapes(shapes)[:-1]) if op_mode == "elewise" else shapes


def compare_tensor_dict_key(dict1: Mapping[str, Any], dict2: Mapping[str, Any],
                            dict_key: str) -> None:
    first, second = dict1[dict_key], dict2[dict_key]
    if str(kernels.as_list(first)).lower() != str(kernels.as_list(second)).lower():
        raise Refusal(f"the {dict_key} must be equal, but is {first} and {second}")
