"""Reads a Python function as a kernel: its source is walked, and its body never runs as Python.

Expressions are evaluated as they are met, to Python objects or to scalars.Expr. A language
subclasses Reader, gives it `assign` and a `read_X` method for each kind of statement ast.X that it
has, and may replace any `eval_X`.
"""
from __future__ import annotations

import ast
import builtins
import functools
import inspect
import linecache
import operator
import sys
from collections import ChainMap
from dataclasses import dataclass
from types import FunctionType
from typing import Any, Callable, Iterable, MutableMapping, NoReturn

from . import scalars
from .errors import CompileError, SourceError, Unsupported, name_lacked
from .ir import Program
from .scalars import Expr

MAX_INLINING = 64

OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul,
    ast.Div: operator.truediv, ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod,
    ast.Pow: operator.pow, ast.LShift: operator.lshift, ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_, ast.BitOr: operator.or_, ast.BitXor: operator.xor,
    ast.MatMult: operator.matmul, ast.USub: operator.neg, ast.UAdd: operator.pos,
    ast.Invert: operator.invert, ast.Not: scalars.negation, ast.Eq: operator.eq,
    ast.NotEq: operator.ne, ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt,
    ast.GtE: operator.ge, ast.Is: operator.is_, ast.IsNot: operator.is_not,
    ast.In: lambda a, b: a in b, ast.NotIn: lambda a, b: a not in b,
}


@functools.lru_cache(maxsize=64)
def _definitions(file: str, text: str) -> dict[tuple[str, int], ast.FunctionDef]:
    """By name and first line, which is that of the first decorator."""
    return {(node.name, min(part.lineno for part in (node, *node.decorator_list))): node
            for node in ast.walk(ast.parse(text, file)) if isinstance(node, ast.FunctionDef)}


@dataclass
class Source:
    """A function's definition, and the names that it sees."""

    function: FunctionType
    tree: ast.FunctionDef
    names: MutableMapping[str, Any]

    @property
    def file(self) -> str:
        return self.function.__code__.co_filename

    @staticmethod
    def of(function: Any) -> Source:
        """Call this from the decorator. It then also has the locals of the frames that enclose the
        definition, which a name that occurs only in an annotation needs."""
        code = function.__code__
        text = "".join(linecache.getlines(code.co_filename, function.__globals__))
        tree = _definitions(code.co_filename, text).get((code.co_name, code.co_firstlineno))
        if tree is None:
            raise CompileError.also(OSError)(f"the source of {code.co_name} cannot be found")
        cells = {}
        for name, cell in zip(code.co_freevars, function.__closure__ or ()):
            try:
                cells[name] = cell.cell_contents
            except ValueError:  # not assigned yet
                pass
        return Source(function, tree, ChainMap(cells, *_enclosing_locals(function),
                                               function.__globals__, vars(builtins)))


def _enclosing_locals(function: Any) -> list[dict[str, Any]]:
    outer = function.__qualname__.split(".<locals>.")[:-1]
    found = []
    frame: Any = sys._getframe()
    while frame and outer:
        if frame.f_globals is function.__globals__ and \
                frame.f_code.co_name == outer[-1].rpartition(".")[2]:
            found.append(dict(frame.f_locals))
            outer.pop()
        frame = frame.f_back
    return found


class Reader:
    """Reads one function into a program. `caller` is the reader of the function that inlines it."""

    def __init__(self, program: Program, source: Source, caller: Reader | None = None) -> None:
        self.program, self.source = program, source
        self.names: ChainMap[str, Any] = ChainMap({}, source.names)
        self.node: ast.AST = source.tree
        self.call_site = program.loc if caller else 0
        self.depth: int = caller.depth + 1 if caller else 0
        if self.depth > MAX_INLINING:
            self.error(f"{source.tree.name} calls itself without end", RecursionError)

    @property
    def line(self) -> int:
        return getattr(self.node, "lineno", 0)

    def error(self, message: str, kind: type[Exception] = ValueError) -> NoReturn:
        raise CompileError.also(kind)(message, self.source.file, self.line)

    def move_to(self, node: ast.AST) -> None:
        """What is written next comes from this node."""
        self.node = node
        self.program.loc = self.program.locate(
            self.source.file, self.line, getattr(node, "col_offset", 0) + 1,
            self.source.tree.name, self.call_site)

    def bind_arguments(self, args: Iterable[Any], kwargs: dict[str, Any]) -> None:
        """For a function that is inlined."""
        bound = inspect.signature(self.source.function).bind(*args, **kwargs)
        bound.apply_defaults()
        self.names.update(bound.arguments)

    def read_block(self, statements: Iterable[ast.stmt]) -> None:
        for statement in statements:
            self.move_to(statement)
            read = getattr(self, f"read_{type(statement).__name__}", None)
            if read is None:
                self.error(f"a kernel cannot have a {type(statement).__name__} statement",
                           SyntaxError)
            self.guarded(read, statement)

    def guarded(self, action: Callable[..., Any], *args: Any) -> Any:
        """Gives whatever goes wrong the place of the node in hand."""
        reader_at_work = self  # noqa: F841 (errors.user_place reads it)
        try:
            return action(*args)
        except SourceError:
            raise
        except Exception as error:
            raise _as_source_error(error) from error

    def read_Pass(self, node: ast.Pass) -> None:
        pass

    def read_AugAssign(self, node: ast.AugAssign) -> None:
        self.assign(node.target,
                    self.operate(node.op, self.eval(node.target), self.eval(node.value)))

    def assign(self, target: ast.expr, value: Any) -> None:
        raise NotImplementedError

    def eval(self, node: ast.expr) -> Any:
        return getattr(self, f"eval_{type(node).__name__}", self.eval_as_python)(node)

    def eval_as_python(self, node: ast.expr) -> Any:
        """Comprehensions, lambdas and the like."""
        used = {name.id for name in ast.walk(node) if isinstance(name, ast.Name)}
        names = {name: self.names[name] for name in used if name in self.names}
        return eval(compile(ast.Expression(node), self.source.file, "eval"), names)

    def eval_all(self, nodes: Iterable[ast.expr]) -> list[Any]:
        values = []
        for node in nodes:
            values += self.eval(node.value) if isinstance(node, ast.Starred) else [self.eval(node)]
        return values

    def eval_Constant(self, node: ast.Constant) -> Any:
        return node.value

    def eval_Name(self, node: ast.Name) -> Any:
        if node.id not in self.names:
            self.error(f"{node.id} is not defined", NameError)
        return self.names[node.id]

    def eval_Attribute(self, node: ast.Attribute) -> Any:
        return getattr(self.eval(node.value), node.attr)

    def eval_Subscript(self, node: ast.Subscript) -> Any:
        return self.eval(node.value)[self.eval(node.slice)]

    def eval_Slice(self, node: ast.Slice) -> slice:
        return slice(*(part and self.eval(part) for part in (node.lower, node.upper, node.step)))

    def eval_Tuple(self, node: ast.Tuple) -> tuple[Any, ...]:
        return tuple(self.eval_all(node.elts))

    def eval_List(self, node: ast.List) -> list[Any]:
        return self.eval_all(node.elts)

    def eval_BinOp(self, node: ast.BinOp) -> Any:
        return self.operate(node.op, self.eval(node.left), self.eval(node.right))

    def eval_UnaryOp(self, node: ast.UnaryOp) -> Any:
        return self.operate(node.op, self.eval(node.operand))

    def operate(self, op: ast.AST, *operands: Any) -> Any:
        return OPERATORS[type(op)](*operands)

    def eval_BoolOp(self, node: ast.BoolOp) -> Any:
        is_and = isinstance(node.op, ast.And)
        result = self.eval(node.values[0])
        for operand in node.values[1:]:
            if not isinstance(result, Expr) and bool(result) != is_and:
                break
            result = (scalars.both if is_and else scalars.either)(result, self.eval(operand))
        return result

    def eval_Compare(self, node: ast.Compare) -> Any:
        operands = self.eval_all([node.left, *node.comparators])
        tests = (self.operate(op, a, b) for op, a, b in zip(node.ops, operands, operands[1:]))
        return functools.reduce(scalars.both, tests)

    def eval_IfExp(self, node: ast.IfExp) -> Any:
        test = self.eval(node.test)
        if isinstance(test, Expr):
            return self.choose(test, self.eval(node.body), self.eval(node.orelse))
        return self.eval(node.body if test else node.orelse)

    def choose(self, test: Expr, a: Any, b: Any) -> Any:
        """One of two things, by a test that is made at run time."""
        if not (scalars.is_value(a) and scalars.is_value(b)):
            self.error("only numbers can be chosen between when the kernel runs", TypeError)
        return scalars.select(test, a, b)

    def eval_Call(self, node: ast.Call) -> Any:
        function, args, kwargs = self.eval(node.func), self.eval_all(node.args), {}
        for keyword in node.keywords:
            value = self.eval(keyword.value)
            kwargs.update({keyword.arg: value} if keyword.arg else value)
        outer = self.node
        self.move_to(node)
        result = self.call(function, args, kwargs)
        self.move_to(outer)
        return result

    def call(self, function: Any, args: list[Any], kwargs: dict[str, Any]) -> Any:
        return function(*args, **kwargs)


def _as_source_error(error: Exception) -> SourceError:
    if name := name_lacked(error):
        return Unsupported(name)
    kind = next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins")
    return CompileError.also(ValueError if kind is Exception else kind)(
        f"{type(error).__name__}: {error}")
