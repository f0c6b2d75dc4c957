"""The statements that upstream allows beyond TVMScript's, and what a kernel's options say."""
from __future__ import annotations

import ast
from typing import Any

from ascsim import ir, runtime
from ascsim.errors import Unsupported
from ascsim.reader import Reader, Source

from ...script import reader
from ...script.buffers import require
from ...script.frames import meta_var
from ...script.function import Jump, Options, PrimFunc
from ...transform import PassConfigKey
from . import control
from .simd import Register


def attributes(options: Options) -> dict[str, ir.Operand]:
    require(options.target in ("auto", "ascend", "pto"),
            f'the target must be "ascend" or "pto", not "{options.target}"')
    runtime.require_family("950", "tilelang.ascend.language")
    scheduled = options.pass_configs.get(PassConfigKey.TL_ENABLE_AUTO_SCHEDULE.value, True)
    return {"family": "950", "language": "tilelang950", "schedule": int(bool(scheduled))}


class AscendReader(reader.ScriptReader):
    def __init__(self, kernel: PrimFunc, source: Source, caller: Reader | None = None) -> None:
        super().__init__(kernel, source, caller)
        self.names.maps[1]["range"] = control.serial

    def assign(self, target: ast.expr, value: Any) -> None:
        old = self.names.get(target.id) if isinstance(target, ast.Name) else None
        if isinstance(old, Register) and old.mutable and not isinstance(value, meta_var):
            return old.assign(value)
        if isinstance(value, Register) and value.mutable:  # it is the present value that is named
            value, variable = Register.new(value.type), value
            value.assign(variable)
        super().assign(target, value)

    def store(self, place: Any, value: Any) -> None:
        return place.assign(value) if isinstance(place, Register) else super().store(place, value)

    def read_For(self, node: ast.For) -> None:
        indices = self.eval(node.iter)
        if not isinstance(indices, range):
            return super().read_For(ast.copy_location(
                ast.For(node.target, ast.Constant(indices), node.body, node.orelse), node))
        require(not node.orelse, "a kernel's loop cannot have an else", SyntaxError)
        self.function.unrolling.append(self.program.open_loops)
        for index in indices:
            with self.name_scope():
                self.name(node.target, index)
                self.read_block(node.body)
        self.function.unrolling.pop()

    def read_Return(self, node: ast.Return) -> None:
        if node is not self.source.tree.body[-1]:
            raise Unsupported("a return that is not the function's last statement")
        self.result = node.value and self.eval(node.value)

    def read_Break(self, node: ast.Break) -> None:
        Jump("break").emit()

    def read_Continue(self, node: ast.Continue) -> None:
        Jump("continue").emit()


def macro(definition: Any = None) -> Any:
    return reader.Macro(definition, hygienic=True) if definition else macro


def prim_func(func: Any = None) -> Any:
    return reader.read(func, attributes, AscendReader) if func else prim_func
