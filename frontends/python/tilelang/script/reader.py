"""TVMScript's rules: what each Python statement means in a prim_func or a macro."""
from __future__ import annotations

import ast
import contextlib
import inspect
from collections import ChainMap
from typing import Any, Callable, Iterator, Sequence

from ascsim import ir, scalars
from ascsim.errors import CompileError
from ascsim.reader import Reader, Source
from ascsim.scalars import Expr, Var

from . import frames, function
from .buffers import require
from .dtypes import DataType, ScalarType, Symbol, convert, immediate
from .function import Dialect, Operation, PrimFunc


class Macro:
    """Its body is read wherever it is called."""

    def __init__(self, definition: Any, hygienic: bool) -> None:
        self.source, self.hygienic = Source.of(definition), hygienic
        self.__name__ = definition.__name__

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        ir.current()
        caller = ScriptReader.active[-1]
        reader = type(caller)(caller.function, self.source, caller)
        if not self.hygienic:
            reader.names.maps.insert(1, caller.names)
        reader.bind_arguments(args, kwargs)
        loc = caller.program.loc
        reader.read_body()
        caller.program.loc = loc
        return reader.result


def macro(definition: Any = None, *, hygienic: bool = True) -> Any:
    return Macro(definition, hygienic) if definition else lambda found: Macro(found, hygienic)


def _names_in(target: ast.expr | None) -> list[str]:
    if isinstance(target, (ast.Tuple, ast.List)):
        return [name for part in target.elts for name in _names_in(part)]
    return [target.id if isinstance(target, ast.Name) else "_"]


class ScriptReader(Reader):
    active: list[ScriptReader] = []  # a prim_func's, then those of the macros being read

    def __init__(self, kernel: PrimFunc, source: Source, caller: Reader | None = None) -> None:
        super().__init__(kernel.program, source, caller)
        self.function = kernel
        self.names = ChainMap({}, {"range": frames.serial}, source.names)
        self.tests: list[list[Any]] = []  # of each open T.If: its condition, and its arms so far
        self.result: Any = None  # in a dialect that has `return`

    def read_body(self) -> None:
        self.active.append(self)
        try:
            self.read_block(self.source.tree.body)
        finally:
            self.active.pop()

    def read_parameters(self) -> None:
        given = self.source.tree.args
        if given.vararg or given.kwarg or given.kwonlyargs:
            self.error("a prim_func has plain parameters only", TypeError)
        for param in (*given.posonlyargs, *given.args):
            self.node = param
            self.guarded(self.read_parameter, param)
        for declared in self.function.params:
            for extent in declared.shape:
                self.function.add_symbols(extent)

    def read_parameter(self, param: ast.arg) -> None:
        kind = self.source.function.__annotations__.get(param.arg)
        if isinstance(kind, str):  # as under `from __future__ import annotations`
            kind = self.eval(param.annotation)  # type: ignore[arg-type]
        self.names[param.arg] = self.function.add_param(param.arg, kind)

    @contextlib.contextmanager
    def name_scope(self) -> Iterator[None]:
        self.names = self.names.new_child()
        yield
        self.names = self.names.parents

    def read_scoped(self, statements: Sequence[ast.stmt]) -> None:
        with self.name_scope():
            self.read_block(statements)

    # Expressions

    def eval_Name(self, node: ast.Name) -> Any:
        value = super().eval_Name(node)
        if isinstance(value, Symbol) and self.function.in_kernel and \
                value not in self.function.symbols:
            self.error(f"{node.id} is in the shape of no parameter, so it has no value")
        return value

    def eval_Attribute(self, node: ast.Attribute) -> Any:
        owner = self.eval(node.value)
        found = getattr(owner, node.attr)
        return DataType(found) if isinstance(owner, Expr) and node.attr == "dtype" else found

    def operate(self, op: ast.AST, *operands: Any) -> Any:
        if isinstance(op, ast.Div) and any(isinstance(value, Expr) for value in operands) and \
                all(map(scalars.is_value, operands)):
            require(scalars.is_float(scalars.common_type(*operands)),
                    "/ between integers is ambiguous: use //, or convert one to a float",
                    RuntimeError)
        return super().operate(op, *operands)

    def eval_condition(self, node: ast.expr) -> Any:
        condition = self.eval(node)
        require(scalars.is_value(condition) or type(condition).__name__ in ("bool", "bool_"),
                f"a condition must be true or false, not {condition!r}", TypeError)
        return condition

    # Assignments

    def eval_for(self, target: ast.expr, node: ast.expr) -> Any:
        """What is allocated meanwhile takes the target's name."""
        if isinstance(target, ast.Tuple) and isinstance(node, ast.Tuple) and \
                len(target.elts) == len(node.elts):
            return tuple(map(self.eval_for, target.elts, node.elts))
        self.function.next_name, self.function.allocated = _names_in(target)[0], 0
        return self.eval(node)

    def unpack(self, target: ast.expr, value: Any, bind: Callable[[ast.expr, Any], None]) -> None:
        if not isinstance(target, (ast.Tuple, ast.List)):
            return bind(target, value)
        count = len(value) if isinstance(value, (list, tuple)) else 1
        require(isinstance(value, (list, tuple)) and count == len(target.elts),
                f"{len(target.elts)} names are given for {count} value{'s' * (count != 1)}")
        for part, item in zip(target.elts, value):
            self.unpack(part, item, bind)

    def name(self, target: ast.expr, value: Any) -> None:
        if not isinstance(target, ast.Name):
            self.error("only a name or an element of a buffer can be assigned to", SyntaxError)
        self.names[target.id] = value

    def assign(self, target: ast.expr, value: Any) -> None:
        """Only a buffer's element and a T.alloc_var change. Any other name is bound anew."""
        if isinstance(target, ast.Subscript):
            return self.store(self.eval(target), value)
        name = _names_in(target)[0]
        old = self.names.get(name)
        if isinstance(old, Var) and old.mutable and not isinstance(value, frames.meta_var):
            return self.store(old, value)
        self.name(target, self.bound(name, value))

    def store(self, place: Any, value: Any) -> None:
        require(isinstance(place, (ir.Element, Var)), "only one element of a buffer can be "
                "assigned to; T.copy and T.tile.fill write a slice", TypeError)
        require(scalars.is_value(value), f"a {type(value).__name__} cannot be stored", TypeError)
        self.program.set(place, value)

    def bound(self, name: str, value: Any) -> Any:
        if isinstance(value, frames.meta_var):
            return value.value
        require(not isinstance(value, Operation), "this operation has no result", TypeError)
        if not isinstance(value, Expr) or (isinstance(value, Var) and not value.mutable):
            return immediate(value)
        known = scalars.simplify(value)
        if not isinstance(known, Expr) and value.dtype == frames.INDEX_TYPE:
            return immediate(known)
        var = self.program.let(name, value)
        if isinstance(value, ir.Element):
            self.function.loads[var] = value
        return var

    def read_Assign(self, node: ast.Assign) -> None:
        value = self.eval_for(node.targets[0], node.value)
        for target in node.targets:
            self.unpack(target, value, self.assign)

    def read_AnnAssign(self, node: ast.AnnAssign) -> None:
        kind = self.eval(node.annotation)
        if node.value is None or not isinstance(kind, ScalarType):
            self.error("an annotated name needs a type such as T.int32, and a value", TypeError)
        self.assign(node.target, convert(self.eval(node.value), kind))

    # Other statements

    def read_Expr(self, node: ast.Expr) -> None:
        value = self.eval(node.value)
        if isinstance(value, Operation):
            value.emit()
        elif not (value is None or isinstance(value, str) or scalars.is_value(value)):
            self.error(f"a {type(value).__name__} is not a statement", TypeError)

    def read_Assert(self, node: ast.Assert) -> None:
        condition = self.eval_condition(node.test)
        message = str(self.eval(node.msg)) if node.msg else ast.unparse(node.test)
        if not isinstance(condition, Expr):
            return require(condition, message, AssertionError)
        with self.program.if_(scalars.negation(condition)):
            self.program.call("isa.trap", "assertion", message, 0, 0, 0)

    def read_If(self, node: ast.If) -> None:
        condition = self.eval_condition(node.test)
        if not isinstance(condition, Expr):
            return self.read_scoped(node.body if condition else node.orelse)
        with self.program.if_(condition):
            self.read_scoped(node.body)
        if node.orelse:
            with self.program.else_():
                self.read_scoped(node.orelse)

    def read_While(self, node: ast.While) -> None:
        require(not node.orelse, "a kernel's loop cannot have an else", SyntaxError)
        with self.program.while_(self.eval_condition(node.test)):
            self.read_scoped(node.body)

    def read_For(self, node: ast.For) -> None:
        loop = self.eval(node.iter)
        require(not node.orelse, "a kernel's loop cannot have an else", SyntaxError)
        require(isinstance(loop, frames.Loop), "a kernel's loop goes over range, T.serial, T.grid, "
                "T.Parallel, T.Pipelined or the like", TypeError)
        with self.name_scope(), loop.enter(_names_in(node.target)) as indices:
            self.unpack(node.target, indices, self.name)
            self.read_block(node.body)

    def read_With(self, node: ast.With) -> None:
        with self.name_scope(), contextlib.ExitStack() as stack:
            for item in node.items:
                frame = self.eval(item.context_expr)
                value = stack.enter_context(self.opened(frame, _names_in(item.optional_vars)))
                if item.optional_vars:
                    self.unpack(item.optional_vars, value, self.name)
            self.read_block(node.body)

    def opened(self, frame: Any, names: Sequence[str]) -> contextlib.AbstractContextManager[Any]:
        if isinstance(frame, frames.If):
            return self.open_if(frame.condition)
        if isinstance(frame, (frames.Then, frames.Else)):
            return self.open_arm(isinstance(frame, frames.Else))
        if not isinstance(frame, frames.Frame):
            self.error(f"a kernel cannot use `with` on a {type(frame).__name__}", TypeError)
        return frame.enter(names)

    @contextlib.contextmanager
    def open_if(self, condition: Any) -> Iterator[None]:
        self.tests.append([condition, 0])
        yield
        require(self.tests.pop()[1], "T.If needs a T.Then")

    def open_arm(self, is_else: bool) -> contextlib.AbstractContextManager[None]:
        require(self.tests and self.tests[-1][1] == is_else,
                "a T.If has one T.Then, and after it at most one T.Else")
        self.tests[-1][1] += 1
        return self.program.else_() if is_else else self.program.if_(self.tests[-1][0])


def read(definition: Any, dialect: Dialect, reader_type: type[ScriptReader] = ScriptReader
         ) -> PrimFunc:
    """Call this from the decorator."""
    if not inspect.isfunction(definition):
        raise CompileError.also(TypeError)(f"T.prim_func needs a function, not {definition!r}")
    kernel = PrimFunc(definition.__name__, dialect)
    reader = reader_type(kernel, Source.of(definition))
    with kernel.reading():
        reader.read_parameters()
        reader.read_body()
    if kernel.blocks is None:
        reader.node = reader.source.tree
        reader.error(f"{kernel.__name__} has no `with T.Kernel(...)`")
    for operation in kernel.unused:
        function.warn(operation.lost)
    return kernel
