"""Reads a kernel for one kind of core, which skips the sections of the other kind."""
from __future__ import annotations

import ast
import builtins
import contextlib
import functools
from collections import ChainMap
from dataclasses import dataclass
from types import FunctionType
from typing import Any, Callable, Iterator, MutableMapping, TypeVar

from ascsim import reader, scalars
from ascsim.errors import Unsupported, is_own_file, shown_path
from ascsim.scalars import Expr, Value

from . import _scalar, _vf
from ._errors import (ParserError, ParserTypeError, UndefinedVariableError,
                      UnsupportedFeatureError, index, kind_of, number, require)
from ._flow import FlowReader, Range
from ._joins import Mismatch, Unusable, indexed
from ._operation import locking
from ._registers import Recast, Register, Result, UbPointer
from ._structs import Array, NamedTuple, Struct, StructArray
from ._tensors import GlobalTensor, Pointer
from ._tiles import Tile
from ._writer import CUBE, VECTOR, VectorFunction, Writer

_Function = TypeVar("_Function")

# The real parser knows these by their spelling, so scripts need not import them.
_PRESUMED = {"vf": _vf.Vf, "constexpr": _scalar.constexpr, "min": _scalar.minimum,
             "max": _scalar.maximum}


@dataclass(frozen=True)
class Section:
    core: str


def section_cube() -> Section:
    return Section(CUBE)


def section_vector() -> Section:
    return Section(VECTOR)


def vector_function(function: _Function) -> _Function:
    setattr(function, "is_vector_function", True)
    return function


def _is_plain(value: Any) -> bool:
    if isinstance(value, (list, tuple)):
        return all(map(_is_plain, value))
    return not isinstance(value, Expr) and not type(value).__module__.startswith("pypto_pro._") \
        or type(value).__module__.endswith(("_dtypes", "_enums"))


class KernelReader(FlowReader):
    def __init__(self, program: Writer, source: reader.Source,
                 caller: KernelReader | None = None) -> None:
        super().__init__(program, source, caller)
        assert isinstance(source.names, ChainMap)
        own = [names for names in source.names.maps if names is not vars(builtins)]
        # An inlined function sees its caller's constants before its own, as in the real parser.
        self.constants: list[MutableMapping[str, Any]] = (caller.constants if caller else []) + own
        self.names = ChainMap({}, *self.constants, _PRESUMED, vars(builtins))
        self.inlining: list[FunctionType] = [*(caller.inlining if caller else ()), source.function]
        self.registers: dict[str, Register] = {}  # also those that another branch named

    def read_kernel(self) -> None:
        self.read_block(self.source.tree.body)

    # Statements

    def read_Expr(self, node: ast.Expr) -> None:
        if isinstance(self.eval(node.value), Result):
            self.error("this gives a register, which must be assigned to a name")

    def read_With(self, node: ast.With) -> None:
        with self.section(node) as is_own:
            if is_own:
                self.read_block(node.body)

    def core_of(self, node: ast.With) -> str:
        section = self.eval(node.items[0].context_expr)
        if len(node.items) > 1 or not isinstance(section, Section):
            self.error("a with statement takes one pl.section_cube() or pl.section_vector()")
        return section.core

    @contextlib.contextmanager
    def section(self, node: ast.With) -> Iterator[bool]:
        w, core = self.program, self.core_of(node)
        if w.in_section:
            self.error("section rule: sections cannot be nested, and this one is inside a "
                       + ("cube" if w.core == CUBE else "vector") + " section")
        if core == w.core:
            w.sections.add(core)
            w.in_section = True
        yield core == w.core
        w.in_section = False

    def read_Assign(self, node: ast.Assign) -> None:
        require(len(node.targets) == 1, "an assignment has one target")
        self.assign(node.targets[0], self.eval_for(node.targets[0], node.value))

    def read_AnnAssign(self, node: ast.AnnAssign) -> None:
        if node.value is None:
            self.error("an annotated name needs a value", UnsupportedFeatureError)
        self.assign(node.target, self.eval_for(node.target, node.value))

    def eval_for(self, target: ast.expr, node: ast.expr) -> Any:
        """Tiles and tensors take the name that they are first given."""
        if isinstance(target, ast.Tuple) and isinstance(node, ast.Tuple) and \
                len(target.elts) == len(node.elts):
            return tuple(map(self.eval_for, target.elts, node.elts))
        return self.eval_named(target.id if isinstance(target, ast.Name) else "", node)

    def eval_named(self, name: str, node: ast.expr) -> Any:
        w = self.program
        outer, w.target = w.target, name
        value = self.eval(node)
        w.target = outer
        return value

    def assign(self, target: ast.expr, value: Any) -> None:
        if isinstance(value, Recast):
            value = value.copied()
        if isinstance(value, Result):
            self.assign_registers(target, value)
        elif isinstance(target, ast.Name):
            self.locals[target.id] = self.settled(target.id, value)
        elif isinstance(target, (ast.Tuple, ast.List)):
            items = self.items_of(value)
            require(len(items) == len(target.elts),
                    f"{len(items)} values cannot be unpacked into {len(target.elts)} names")
            for part, item in zip(target.elts, items):
                self.assign(part, item)
        elif isinstance(target, ast.Attribute):
            owner = self.eval(target.value)
            require(isinstance(owner, Struct),
                    f"only a struct's fields can be assigned to, not those of {kind_of(owner)}")
            owner.set(target.attr, value)
        elif isinstance(target, ast.Subscript):
            self.assign_item(self.eval(target.value), self.eval(target.slice), value)
        else:
            self.error("this cannot be assigned to")

    def assign_item(self, owner: Any, at: Any, value: Any) -> None:
        if isinstance(owner, Array):
            owner[at] = value
        else:
            require(isinstance(owner, (Tile, GlobalTensor)),
                    f"the items of {kind_of(owner)} cannot be assigned to")
            _scalar.setval(owner, _scalar.flat_offset(owner, at), value)

    def assign_registers(self, target: ast.expr, result: Result) -> None:
        """A name keeps its register, which merging and accumulating instructions rely on. As in
        the real one, `a = b` and an argument are further names for one register."""
        targets = target.elts if isinstance(target, ast.Tuple) else [target]
        names = [name.id for name in targets if isinstance(name, ast.Name)]
        require(len(names) == len(targets), "a register can be assigned only to a name")
        held = []
        for name in names:
            old = self.locals.get(name)
            held.append(old if isinstance(old, Register) else self.registers.get(name))
        for name, register in zip(names, result.into(names, held)):
            self.locals[name] = self.registers[name] = register

    def settled(self, name: str, value: Any) -> Any:
        if isinstance(value, (list, tuple)) and not _is_plain(value):
            return tuple(self.settled(name, item) for item in value)
        return self.program.fixed(name, value) if isinstance(value, Expr) else value

    def items_of(self, value: Any) -> list[Any]:
        if isinstance(value, (Array, StructArray)):
            return [value[nth] for nth in range(len(value))]
        if not isinstance(value, (list, tuple, NamedTuple, range)):
            self.error(f"{kind_of(value)} has no items to take", ParserTypeError)
        return list(value)

    # Expressions

    def eval_Name(self, node: ast.Name) -> Any:
        if node.id not in self.names:
            self.error(f"{node.id} is not defined", UndefinedVariableError)
        value = self.names[node.id]
        if isinstance(value, Unusable):
            self.error(value.reason, ParserTypeError)
        return value

    def eval_Attribute(self, node: ast.Attribute) -> Any:
        owner = self.eval(node.value)
        return owner.get(node.attr) if isinstance(owner, Struct) else getattr(owner, node.attr)

    def eval_Subscript(self, node: ast.Subscript) -> Any:
        owner, at = self.eval(node.value), self.eval(node.slice)
        if isinstance(owner, (Tile, GlobalTensor)):
            ranges = at if isinstance(at, tuple) else (at,)
            if not any(isinstance(part, slice) for part in ranges):
                return _scalar.getval(owner, _scalar.flat_offset(owner, at))
            if isinstance(owner, GlobalTensor):
                self.error("a tensor cannot be sliced; give offsets to pl.load or pl.store")
            return owner.sliced(ranges)
        if isinstance(owner, NamedTuple):
            owner = tuple(owner)
        if isinstance(owner, (list, tuple)) and isinstance(at, Expr):
            require(owner, "an empty list has no items")
            try:
                return indexed(self.program.fixed("at", index(at, "an index")), owner)
            except Mismatch as mismatch:
                self.error(f"a run-time index needs items of one type, and {mismatch}",
                           ParserTypeError)
        return owner[at]

    def operate(self, op: ast.AST, *operands: Any) -> Any:
        first, last = operands[0], operands[-1]
        if isinstance(op, (ast.In, ast.NotIn)):
            found = self.contains(last, first)
            return found if isinstance(op, ast.In) else scalars.negation(found)
        if isinstance(op, (ast.Is, ast.IsNot)) and isinstance(first, Pointer) and last is None:
            return first.address == 0 if isinstance(op, ast.Is) else first.address != 0
        if isinstance(op, ast.Add) and isinstance(first, (Tile, UbPointer)):
            require(self.program.function, "tile + offset is for vector functions; slice the tile")
            return UbPointer.to(first).moved(last)
        if len(operands) == 2 and all(map(scalars.is_value, operands)):
            require(not isinstance(op, ast.Pow) or _is_plain(operands),
                    "** needs values that are known when compiling")
            operands = _scalar.promoted(first, last)
        return super().operate(op, *operands)

    def contains(self, items: Any, value: Any) -> Value:
        if isinstance(items, Range):
            inside = scalars.both(value >= items.start, value < items.stop)
            return scalars.both(inside, (value - items.start) % items.step == 0)
        if _is_plain(items) and _is_plain(value):
            return value in items
        tests: list[Value] = [number(value, "the item") == item for item in self.items_of(items)]
        return functools.reduce(scalars.either, tests) if tests else False

    # Calls

    def eval_Call(self, node: ast.Call) -> Any:
        if getattr(node.func, "attr", "") != "make_tuple" or node.args:
            return super().eval_Call(node)
        fields = {str(field.arg): field.value for field in node.keywords}
        return self.eval(node.func)(**{name: self.eval_named(name, value)
                                       for name, value in fields.items()})

    def call(self, function: Any, args: list[Any], kwargs: dict[str, Any]) -> Any:
        if getattr(function, "is_simt_function", False):
            raise Unsupported("SIMT")
        if isinstance(function, FunctionType) and not is_own_file(function.__code__.co_filename):
            return self.call_users(function, args, kwargs)
        require(callable(function), f"{kind_of(function)} cannot be called")
        is_own = function is len or str(getattr(function, "__module__", "")).startswith("pypto_pro")
        if not is_own and not _is_plain([*args, *kwargs.values()]):
            self.error(f"{getattr(function, '__name__', 'this')} is not part of the language, so "
                       "its arguments must be known when compiling", UnsupportedFeatureError)
        assert isinstance(self.node, ast.Call)
        self.program.call_in_hand = self.source.file, self.node
        return function(*args, **kwargs)

    def call_users(self, function: FunctionType, args: list[Any], kwargs: dict[str, Any]) -> Any:
        """A function that only works out a constant may be any Python."""
        w, mark = self.program, self.program.mark()
        try:
            return self.inline(function, args, kwargs)
        except (UnsupportedFeatureError, ParserTypeError) as error:
            if not _is_plain([*args, *kwargs.values()]) or w.function:
                raise
            w.undo(mark)
            try:
                result = function(*args, **kwargs)
            except Exception:
                raise error from None
            if w.mark() != mark or not _is_plain(result):
                raise
            return result

    def inline(self, function: FunctionType, args: list[Any], kwargs: dict[str, Any]) -> Any:
        w, name = self.program, function.__name__
        is_vector = getattr(function, "is_vector_function", False)
        if kwargs:
            self.error(f"the inlined {name} takes no keyword arguments", UnsupportedFeatureError)
        require(is_vector or not w.function, f"a vector function cannot call {name}, which is none")
        if function in self.inlining:
            self.error(f"{name} calls itself, so it cannot be inlined", UnsupportedFeatureError)
        inner = KernelReader(w, reader.Source.of(function), self)
        inner.bind_arguments([self.settled("argument", arg) for arg in args], {})
        loc, target = w.loc, w.target

        def read() -> Any:
            try:
                return inner.read_inlined()
            except ParserError as error:
                error.message += f" (in {name}, called from " \
                                 f"{shown_path(self.source.file)}:{self.line})"
                raise

        result = self.read_vector_function(name, args, read) if is_vector and not w.function \
            else read()
        w.loc, w.target = loc, target
        return result

    def read_vector_function(self, name: str, args: list[Any], read: Callable[[], None]) -> Any:
        w = self.program
        w.need_section(f"the vector function {name}")
        require(w.core == VECTOR, f"the vector function {name} is called in a cube section")
        with locking("vector_function", args):
            before = w.gap()
            with w.scope("vf"):
                w.function = VectorFunction(before, w.gap())
                read()
                w.function = None
