"""TIK's run-time numbers. Integers are computed in 64 bits, and floats in 32."""
from __future__ import annotations

import functools
import math
import numbers
import operator
from typing import Any, Callable

from ascsim import ir, scalars
from ascsim.scalars import Value

from .. import kernels
from ..kernels import Refusal


def value_of(thing: Any) -> Value:
    if isinstance(thing, Expr):
        return thing.value
    if isinstance(thing, scalars.Expr):
        return thing
    if isinstance(thing, numbers.Real):
        return int(thing) if isinstance(thing, numbers.Integral) else float(thing)
    raise Refusal(f"a number, a Scalar or an Expr is needed here, not a {type(thing).__name__}")


def index_of(thing: Any, name: str = "an index") -> Value:
    value = value_of(thing)
    if scalars.is_float(scalars.dtype_of(value)):
        raise Refusal(f"{name} must be a whole number")
    return value


def ranged(thing: Any, name: str, least: int, most: int) -> Value:
    """What is known only at run time is checked by its instruction."""
    value = index_of(thing, name)
    if isinstance(value, int) and not least <= value <= most:
        raise Refusal(f"{name} must be {least} to {most}, not {value}")
    return value


def widened(value: scalars.Expr) -> Value:
    return scalars.cast("f32" if scalars.is_float(value.dtype) else "s64", value)


def differ(a: Value, b: Value) -> bool:
    """Whether they are known to."""
    return isinstance(a, int) and isinstance(b, int) and a != b


def is_multiple(value: Value, unit: int) -> bool:
    """Whether that is plain from its form."""
    if not isinstance(value, scalars.Expr):
        return value % unit == 0
    if value.op == "*":
        known = [arg for arg in value.args if isinstance(arg, int)]
        rest = unit // math.gcd(unit, known[0]) if known else unit
        return any(is_multiple(arg, rest) for arg in value.args if not isinstance(arg, int))
    return unit == 1 or (value.op in ("+", "-") and all(is_multiple(a, unit) for a in value.args))


def _forward(function: Callable[[Any, Any], Any]) -> Callable[[Expr, Any], Expr]:
    return lambda a, b: Expr(function(a.value, value_of(b)))


def _both_ways(function: Callable[[Any, Any], Any]) -> tuple[Callable[[Expr, Any], Expr], ...]:
    return _forward(function), _forward(lambda a, b: function(b, a))


class Expr:
    """Both / and // divide integers as C does."""

    __array_ufunc__ = None

    def __init__(self, value: Any, dtype: str | None = None) -> None:
        self.value: Value = value_of(value)
        if dtype is not None:
            self.value = widened(scalars.cast(kernels.ir_dtype(dtype), self.value))

    def __bool__(self) -> bool:
        raise Refusal("this value is known only when the kernel runs; test it with if_scope")

    def __index__(self) -> int:
        raise Refusal("this value is known only when the kernel runs; loop with for_range")

    def __hash__(self) -> int:
        return id(self)

    def __neg__(self) -> Expr:
        return Expr(-self.value)

    __add__, __radd__ = _both_ways(operator.add)
    __sub__, __rsub__ = _both_ways(operator.sub)
    __mul__, __rmul__ = _both_ways(operator.mul)
    __floordiv__, __rfloordiv__ = __truediv__, __rtruediv__ = _both_ways(operator.floordiv)
    __mod__, __rmod__ = _both_ways(operator.mod)
    __lshift__, __rlshift__ = _both_ways(operator.lshift)
    __rshift__, __rrshift__ = _both_ways(operator.rshift)
    __and__, __rand__ = _both_ways(operator.and_)
    __or__, __ror__ = _both_ways(operator.or_)
    __xor__, __rxor__ = _both_ways(operator.xor)
    __lt__, __gt__ = _both_ways(operator.lt)
    __le__, __ge__ = _both_ways(operator.le)
    __eq__, __ne__ = _forward(operator.eq), _forward(operator.ne)  # type: ignore[assignment]


class Scalar(Expr):
    def __init__(self, program: ir.Program, var: scalars.Var | ir.Element, dtype: str) -> None:
        super().__init__(widened(var))
        self.program, self.var, self.dtype = program, var, dtype
        self.name = var.op.partition(".")[0]

    def set_as(self, value: Any, src_offset: Any = None) -> None:
        if isinstance(self.var, scalars.Var) and not self.var.mutable:
            raise Refusal(f"{self.name} is an InputScalar, which cannot be set")
        kernels.locate(self.program)
        source = value if src_offset is None else value[src_offset]
        self.program.set(self.var, assigned(self, source))


def assigned(target: Any, source: Any) -> Value:
    """What set_as takes from a number, or from a tensor's first element."""
    dtype = getattr(source, "dtype", target.dtype) if not isinstance(source, numbers.Real) else ""
    if dtype and "float" in dtype + target.dtype and dtype != target.dtype:
        raise Refusal(f"{target.name} is {target.dtype}, so it cannot be set to {source.name}, "
                      f"which is {dtype}; use scalar_conv")
    value = (source.var if isinstance(source, Scalar)
             else source.element() if hasattr(source, "element") else value_of(source))
    return scalars.cast(kernels.ir_dtype(target.dtype), value)


def all_of(*conditions: Any) -> Expr:
    return Expr(functools.reduce(scalars.both, map(value_of, conditions)))


def any_of(*conditions: Any) -> Expr:
    return Expr(functools.reduce(scalars.either, map(value_of, conditions)))


def negate(condition: Any) -> Expr:
    return Expr(scalars.negation(value_of(condition)))
