"""Scalar expressions of the tile IR, with Python's operators.

What is known when compiling stays a Python number. Types meet as in frontends/tile/expr.h, and at
run time // and % truncate, as the C that the real compilers print does. Only upstream TileLang
rounds down, which its passes see to.
"""
from __future__ import annotations

import math
import numbers
import operator
from typing import Any, Callable, Mapping, Union

from .errors import CompileError

Value = Union["Expr", int, float]

_FLOATS = ("f16", "bf16", "f32", "f64", "e4m3", "e5m2", "hif8", "e8m0", "e2m1", "e1m2")
_BITS = {"bf16": 16, "e4m3": 8, "e5m2": 8, "hif8": 8, "e8m0": 8, "e2m1": 4, "e1m2": 4}
_TESTS = ("<", "<=", ">", ">=", "==", "!=", "&&", "||")


def is_float(dtype: str) -> bool:
    return dtype in _FLOATS


def bits_of(dtype: str) -> int:
    return _BITS.get(dtype) or int(dtype[1:])


def _forward(symbol: str) -> Callable[[Expr, Any], Any]:
    return lambda a, b: binary(symbol, a, b) if is_value(b) else NotImplemented


def _reverse(symbol: str) -> Callable[[Expr, Any], Any]:
    return lambda b, a: binary(symbol, a, b) if is_value(a) else NotImplemented


class Expr:
    """`op` is an infix symbol, a function of the IR, or for a leaf its text."""

    __array_ufunc__ = None  # so that a NumPy number on the left defers to the operators here

    def __init__(self, op: str, args: tuple[Value, ...], dtype: str) -> None:
        self.op, self.args, self.dtype = op, args, dtype

    def __str__(self) -> str:
        args = [text_of(arg) for arg in self.args]
        if not args:
            return self.op
        if self.op[0].isalpha():
            return f"{self.op}({', '.join(args)})"
        return f"({args[0]} {self.op} {args[1]})"

    __repr__ = __str__

    def __bool__(self) -> bool:
        raise CompileError.also(ValueError)(
            "this value is known only when the kernel runs, so Python cannot test it here")

    def __hash__(self) -> int:
        return id(self)

    __add__, __radd__ = _forward("+"), _reverse("+")
    __sub__, __rsub__ = _forward("-"), _reverse("-")
    __mul__, __rmul__ = _forward("*"), _reverse("*")
    __floordiv__, __rfloordiv__ = _forward("/"), _reverse("/")
    __mod__, __rmod__ = _forward("%"), _reverse("%")
    __lshift__, __rlshift__ = _forward("<<"), _reverse("<<")
    __rshift__, __rrshift__ = _forward(">>"), _reverse(">>")
    __and__, __rand__ = _forward("&"), _reverse("&")
    __or__, __ror__ = _forward("|"), _reverse("|")
    __xor__, __rxor__ = _forward("^"), _reverse("^")
    __lt__, __le__, __gt__, __ge__ = _forward("<"), _forward("<="), _forward(">"), _forward(">=")
    __eq__, __ne__ = _forward("=="), _forward("!=")  # type: ignore[assignment]

    def __truediv__(self, other: Value) -> Value:
        return quotient(self, other)

    def __rtruediv__(self, other: Value) -> Value:
        return quotient(other, self)

    def __neg__(self) -> Expr:
        return Expr("neg", (self,), self.dtype)

    def __pos__(self) -> Expr:
        return self

    def __abs__(self) -> Expr:
        return Expr("abs", (self,), self.dtype)

    def __invert__(self) -> Value:
        return negation(self) if self.op in _TESTS else binary("^", self, cast(self.dtype, -1))


class Var(Expr):
    """A named value. `value` is what a `let` stands for, if that reads no memory or variable."""

    def __init__(self, name: str, dtype: str, value: Value | None = None,
                 mutable: bool = False) -> None:
        super().__init__(name, (), dtype)
        self.value, self.mutable = value, mutable


def is_value(thing: object) -> bool:
    return isinstance(thing, (Expr, numbers.Real))


def is_pure(value: Value) -> bool:
    """Whether it reads no memory and no mutable variable."""
    if not isinstance(value, Expr):
        return True
    if isinstance(value, Var):
        return not value.mutable
    return type(value) is Expr and all(map(is_pure, value.args))


def text_of(value: Value) -> str:
    if isinstance(value, Expr):
        return str(value)
    if isinstance(value, numbers.Integral):
        if not -1 << 63 <= value < 1 << 64:
            raise CompileError.also(OverflowError)(f"{value} does not fit in 64 bits")
        return str(int(value))
    if math.isnan(value):
        return "bits_f64(0x7ff8000000000000)"
    if math.isinf(value):
        return f"bits_f64({0xfff0000000000000 if value < 0 else 0x7ff0000000000000:#x})"
    return repr(float(value))


def dtype_of(value: Value) -> str:
    if isinstance(value, Expr):
        return value.dtype
    return "s64" if isinstance(value, numbers.Integral) else "f32"


def _fits(number: int | float, dtype: str) -> bool:
    if is_float(dtype) or not isinstance(number, numbers.Integral):
        return is_float(dtype)
    low = -1 << bits_of(dtype) - 1 if dtype[0] == "s" else 0
    return low <= int(number) < low + (1 << bits_of(dtype))


def common_type(a: Value, b: Value) -> str:
    x, y = dtype_of(a), dtype_of(b)
    if x == y or (not isinstance(b, Expr) and _fits(b, x)):
        return x
    if not isinstance(a, Expr) and _fits(a, y):
        return y
    if is_float(x) != is_float(y):
        return x if is_float(x) else y
    if bits_of(x) != bits_of(y):
        return max(x, y, key=bits_of)
    return "f32" if is_float(x) else x if x[0] == "u" else y


def binary(symbol: str, a: Value, b: Value) -> Value:
    if symbol in _TESTS:
        return Expr(symbol, (a, b), "s32")
    dtype = dtype_of(a) if symbol in ("<<", ">>") else common_type(a, b)
    return Expr(symbol, (a, b), dtype)


def quotient(a: Value, b: Value) -> Value:
    """Python's /, which makes floats of integers."""
    return binary("/", a if is_float(common_type(a, b)) else cast("f32", a), b)


def cast(dtype: str, value: Value) -> Expr:
    """As in C."""
    same = isinstance(value, Expr) and value.dtype == dtype
    return value if same and isinstance(value, Expr) else Expr(dtype, (value,), dtype)


def reinterpret(dtype: str, value: Value) -> Expr:
    return Expr(f"bits_{dtype}", (value,), dtype)


def system(name: str) -> Expr:
    """What an instruction such as get_block_idx gives."""
    return Expr(f"{name}()", (), "s64")


def minimum(a: Value, b: Value) -> Value:
    return _extreme("min", min, a, b)


def maximum(a: Value, b: Value) -> Value:
    return _extreme("max", max, a, b)


def _extreme(name: str, known: Callable[[Any, Any], Value], a: Value, b: Value) -> Value:
    if isinstance(a, Expr) or isinstance(b, Expr):
        return Expr(name, (a, b), common_type(a, b))
    return known(a, b)


def select(condition: Value, a: Value, b: Value) -> Value:
    """Only the arm that is chosen is evaluated."""
    if not isinstance(condition, Expr):
        return a if condition else b
    dtype = common_type(a, b)
    return Expr("sel", (condition, cast(dtype, a), cast(dtype, b)), dtype)


def both(a: Value, b: Value) -> Value:
    return binary("&&", a, b) if isinstance(a, Expr) else a and b


def either(a: Value, b: Value) -> Value:
    return binary("||", a, b) if isinstance(a, Expr) else a or b


def negation(a: Value) -> Value:
    return binary("==", a, 0) if isinstance(a, Expr) else not a


def ceil_div(a: Value, b: Value) -> Value:
    return (a + (b - 1)) // b


_Sum = dict[str, int]  # a factor for the text of each term; "" stands for 1


def _sum_of(value: Value, budget: list[int]) -> _Sum:
    if not isinstance(value, Expr):
        return {"": int(value)} if isinstance(value, numbers.Integral) else {repr(value): 1}
    budget[0] -= 1
    if budget[0] > 0 and not is_float(value.dtype):
        if isinstance(value, Var) and value.value is not None:
            return _sum_of(value.value, budget)
        if value.op in ("s32", "s64") and value.args and not is_float(dtype_of(value.args[0])):
            return _sum_of(value.args[0], budget)
        if value.op in ("+", "-", "*", "/"):
            found = _combine(value.op, *(_sum_of(arg, budget) for arg in value.args))
            if found is not None:
                return {term: factor for term, factor in found.items() if factor}
    return {str(value): 1}


def _combine(symbol: str, a: _Sum, b: _Sum) -> _Sum | None:
    if symbol in "+-":
        sign = 1 if symbol == "+" else -1
        return {term: a.get(term, 0) + sign * b.get(term, 0) for term in {*a, *b}}
    if symbol == "*" and set(a) <= {""}:
        a, b = b, a
    number = b.get("", 0)
    if not set(b) <= {""}:
        return None
    if symbol == "*":
        return {term: factor * number for term, factor in a.items()}
    exact = number > 0 and all(factor % number == 0 for term, factor in a.items() if term)
    if exact and (a.get("", 0) >= 0 or a.get("", 0) % number == 0):
        return {term: factor // number for term, factor in a.items()}
    return None


def simplify(value: Value) -> Value:
    """The number that an integer expression comes to, such as (i + 1) * 64 - i * 64; or itself."""
    if not isinstance(value, Expr) or is_float(value.dtype):
        return value
    total = _sum_of(value, [2000])
    return total.get("", 0) if set(total) <= {""} else value


def _truncated(a: Any, b: Any) -> Any:
    if isinstance(a, float) or isinstance(b, float):
        return a / b
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


_MEANINGS: dict[str, Callable[..., Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": _truncated,
    "%": lambda a, b: a - _truncated(a, b) * b, "<<": operator.lshift, ">>": operator.rshift,
    "&": operator.and_, "|": operator.or_, "^": operator.xor, "<": operator.lt, "<=": operator.le,
    ">": operator.gt, ">=": operator.ge, "==": operator.eq, "!=": operator.ne, "min": min,
    "max": max, "neg": operator.neg, "abs": abs, "sel": lambda test, a, b: a if test else b,
    "&&": lambda a, b: bool(a and b), "||": lambda a, b: bool(a or b),
}


def evaluate(value: Value, known: Mapping[str, int | float]) -> int | float:
    """On the host, as for a grid or a shape, from the values of variables by name."""
    if not isinstance(value, Expr):
        return value
    if isinstance(value, Var) and (value.op in known or value.value is not None):
        return known[value.op] if value.value is None else evaluate(value.value, known)
    if value.args and (value.op in _MEANINGS or value.op == value.dtype):
        convert = float if is_float(value.dtype) else int
        meaning = _MEANINGS.get(value.op, convert)
        result: int | float = convert(meaning(*(evaluate(arg, known) for arg in value.args)))
        return result
    raise CompileError.also(ValueError)(f"{value} is not known before the kernel runs")
