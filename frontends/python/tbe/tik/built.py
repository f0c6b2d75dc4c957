"""A TIK kernel after BuildCCE, and tikdb, which launches it."""
from __future__ import annotations

import importlib
import sys
from typing import TYPE_CHECKING, Any, Mapping, Sequence

from ascsim import ir, scalars

from ..kernels import Built, Port, Refusal
from . import tensor, values
from .values import Expr

if TYPE_CHECKING:
    from .builder import Builder


class Kernel(Built):
    """The program reaches GM through views, so that its parameters can be named last."""

    def __init__(self, program: ir.Program, ports: list[Port], blocks: int,
                 views: Sequence[ir.Buffer], inputs: Sequence[values.Scalar]) -> None:
        super().__init__(program.name, ports, blocks)
        self.program, self.views, self.inputs = program, views, inputs

    def text(self, names: Sequence[str]) -> str:
        self.program.params = []
        for port, name, view in zip(self.ports + self.workspaces, names, self.views):
            param = self.program.tensor_param(name, view.dtype, port.shape)
            view.attrs["at"] = ir.address_of(param)
        self.program.params[len(self.ports):len(self.ports)] = [
            scalar.var for scalar in self.inputs if isinstance(scalar.var, scalars.Var)]
        return self.program.text()


class Debugger:
    """tikdb. It does not stop for commands: it launches the kernel, with every check."""

    def __init__(self, builder: Builder, is_enabled: bool) -> None:
        self._builder, self._is_enabled = builder, is_enabled

    def start_debug(self, feed_dict: Mapping[str, Any], interactive: bool = True) -> list[Any]:
        kernel, numpy = self._builder.kernel, importlib.import_module("numpy")
        if not kernel or not self._is_enabled:
            raise Refusal("start_debug needs Tik(disable_debug=False), and comes after BuildCCE")
        wanted = [port.name for port in kernel.ports if not port.is_output]
        wanted += [scalar.name for scalar in kernel.inputs]
        if set(wanted) != set(feed_dict):
            raise Refusal(f"feed_dict must have {wanted}, not {list(feed_dict)}")
        arrays = []
        for port in kernel.ports:
            if port.is_output:
                arrays.append(port.new_array())
            else:
                arrays.append(numpy.array(feed_dict[port.name], order="C"))
                port.check(arrays[-1])
        kernel.launch(arrays, [feed_dict[scalar.name] for scalar in kernel.inputs])
        return [array for array, port in zip(arrays, kernel.ports) if port.is_output]

    def debug_print(self, expr: str) -> None:
        """`expr` is Python, for the caller's names."""
        if not self._is_enabled:
            return
        caller, program = sys._getframe(1), self._builder.here()
        found = eval(expr, caller.f_globals, caller.f_locals)
        for one in found if isinstance(found, tuple) else (found,):
            if isinstance(one, tensor.Tensor):
                count = tensor.product(one.sizes)
                program.call("isa.dump", one.space, one.region(count * one.width), count,
                             type=one.buffer.dtype)
            elif isinstance(one, Expr) and scalars.is_float(scalars.dtype_of(one.value)):
                program.call("isa.print", "%g\n", scalars.cast("f64", one.value))
            elif isinstance(one, Expr):
                program.call("isa.print", "%ld\n", one.value)
            else:
                program.call("isa.print", f"{one}\n".replace("%", "%%"))
