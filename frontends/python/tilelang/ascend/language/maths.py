"""The scalar functions that this dialect adds, or spells in its own way."""
from __future__ import annotations

import math
from typing import Any, cast

from ascsim import scalars
from ascsim.scalars import Value

from ...script import maths
from ...script.dtypes import ScalarType
from .simd import Register, element_type

float8_e4m3fn, float8_e5m2 = ScalarType("float8_e4m3fn"), ScalarType("float8_e5m2")


def truncdiv(a: Value, b: Value) -> Value:
    """In this dialect the IR's own division rounds down."""
    size = maths.floordiv(cast(Value, abs(a)), cast(Value, abs(b)))
    return scalars.select(scalars.binary("!=", a < 0, b < 0), -size, size)


def truncmod(a: Value, b: Value) -> Value:
    return a - truncdiv(a, b) * b


def exp2(x: Value) -> Value:
    return maths.exp(x * math.log(2))


def log2(x: Value) -> Value:
    return maths.log(x) * math.log2(math.e)


def rsqrt(x: Value) -> Value:
    return 1.0 / maths.sqrt(x)


def sigmoid(x: Value) -> Value:
    return 1.0 / (1.0 + maths.exp(-x))


def reinterpret(value: Any, dtype: Any) -> Any:
    """The type may also come first."""
    if not (scalars.is_value(value) or isinstance(value, Register)):
        value, dtype = dtype, value
    if isinstance(value, Register):
        return Register(value.var, element_type(dtype))
    return maths.reinterpret(dtype, value)
