"""A compiled kernel, and how a call's arguments become a launch."""
from __future__ import annotations

import numbers
from typing import Any, Mapping

from ascsim import entries, runtime, scalars, tensors
from ascsim.errors import CompileError, Unsupported

from .profiler import Profiler, TensorSupplyType
from .script.buffers import require
from .script.dtypes import Symbol, short_name
from .script.function import KernelParam, Options, PrimFunc

Known = dict[str, Any]  # the scalar parameters, by their names in the IR


def _positions(given: Any, count: int, what: str) -> list[int]:
    found = [] if given is None else [given] if isinstance(given, int) else given
    require(isinstance(found, list) and all(isinstance(index, int) for index in found),
            f"{what} must be an integer or a list of integers")
    require(all(-count <= index < count for index in found),
            f"{what} must lie between {-count} and {count - 1}")
    return [index % count for index in found]


class JITKernel:
    """The caller leaves out the parameters of out_idx and workspace_idx, which are made for each
    call and start unwritten."""

    def __init__(self, func: PrimFunc, out_idx: Any, workspace_idx: Any, options: Options,
                 name: str) -> None:
        require(isinstance(func, PrimFunc),
                f"only a T.prim_func can be compiled, not a {type(func).__name__}", TypeError)
        self.prim_func, self.params, self.name = func, func.params, name
        self.out_idx = _positions(out_idx, len(self.params), "out_idx")
        self.workspace_idx = _positions(workspace_idx, len(self.params), "workspace_idx")
        made = {*self.out_idx, *self.workspace_idx}
        require(all(self.params[index].is_tensor for index in made),
                "out_idx and workspace_idx can name tensors only")
        self.inputs = [param for index, param in enumerate(self.params) if index not in made]
        self.kernel_source = func.text(name, func.dialect(options))
        self._compiled = runtime.Kernel(self.kernel_source, name)
        self._tuned: dict[str, Any] | None = None
        func.is_compiled = True

    def __call__(self, *args: Any) -> Any:
        """As in the real package, further arguments are ignored."""
        require(len(args) >= len(self.inputs),
                f"{self.name} takes {len(self.inputs)} arguments, not {len(args)}", TypeError)
        given: dict[str, Any] = {}
        for param, value in zip(self.inputs, args):
            _check(param, value)
            given[param.name] = value
        known = self._scalars({name: tensors.shape_of(value) if tensors.is_tensor(value) else value
                               for name, value in given.items()})
        like = next(filter(tensors.is_tensor, args), None)
        for name, spec in self._tensors_beside(given, known).items():
            given[name] = tensors.empty(spec.shape, spec.dtype, like)
        given.update(known)
        self._compiled.launch(self._blocks(known),
                              [given[param.name] for param in self._compiled.params])
        outputs = [given[self.params[index].name] for index in self.out_idx]
        return outputs[0] if len(outputs) == 1 else outputs

    def _scalars(self, given: Mapping[str, Any], known: Known | None = None) -> Known:
        """From the shape or the value of each input. A symbol takes its first extent."""
        known, symbols = dict(known or {}), self.prim_func.symbols
        for param in self.inputs:
            if param.name in given and not param.is_tensor:
                known[param.name] = given[param.name]
            for axis, extent in enumerate(param.shape if param.name in given else ()):
                if isinstance(extent, Symbol) and symbols[extent] not in known:
                    require(axis < len(given[param.name]), f"{param.name} must have "
                            f"{len(param.shape)} dimensions, to give {extent.name}", IndexError)
                    known[symbols[extent]] = given[param.name][axis]
        for symbol, name in symbols.items():
            require(name in known, f"no input's shape gives the value of {symbol.name}", KeyError)
        return known

    def _tensors_beside(self, given: Mapping[str, Any],
                        known: Known) -> dict[str, entries.TensorSpec]:
        """Passes may add workspaces, and enlarge those that there are."""
        declared = {param.name: param for param in self.params}
        specs = {}
        for found in self._compiled.params:
            if found.kind != "pointer" or found.name in given:
                continue
            param = declared.get(found.name)
            specs[found.name] = entries.TensorSpec(
                short_name(param.dtype) if param else found.dtype, self._shape(found, param, known),
                unwritten=all(param is not other for other in self.inputs))
        return specs

    def _shape(self, found: runtime.Param, param: KernelParam | None,
               known: Known) -> tuple[int, ...]:
        if param is None:  # each block has its own
            return (self._blocks(known), *(found.shape or ())[1:])
        if found.shape:
            return found.shape
        shape = tuple(self.prim_func.evaluate(extent, known) for extent in param.shape)
        slots = self.prim_func.stages if param.name.startswith("workspace") else 1
        return (slots, *shape) if slots > 1 else shape

    def _blocks(self, known: Known) -> int:
        assert self.prim_func.blocks is not None
        return self.prim_func.evaluate(self.prim_func.blocks, known)

    def plan(self, request: entries.Request) -> entries.Plan:
        """A launch from --arg, which may also give a symbol by its name."""
        given: dict[str, Any] = {}
        for position, param in enumerate(self.params):
            if not param.is_tensor:
                given[param.name] = request.value(param.name, position)
                require(isinstance(given[param.name], numbers.Real),
                        f"{self.name} needs --arg {param.name}=NUMBER")
            elif spec := request.tensor(param.name, position):
                require(spec.dtype == short_name(param.dtype).replace("bool", "u8"),
                        f"{param.name} must be {param.dtype}, not {tensors.long_name(spec.dtype)}")
                given[param.name] = spec.shape
        named = {name: request.value(name) for name in self.prim_func.symbols.values()}
        known = self._scalars(given, {name: n for name, n in named.items() if isinstance(n, int)})
        return entries.Plan(self.kernel_source, self._blocks(known),
                            {**self._tensors_beside(given, known), **known})

    def get_kernel_source(self) -> str:
        """The tile IR, as it was read."""
        return self.kernel_source

    def get_profiler(self, tensor_supply_type: TensorSupplyType = TensorSupplyType.Auto
                     ) -> Profiler:
        return Profiler(self, self.inputs, tensor_supply_type)

    def update_tuner_result(self, latency: float, config: Mapping[str, Any],
                            ref_latency: float | None) -> JITKernel:
        self._tuned = {"latency": latency, "config": config, "ref_latency": ref_latency}
        return self

    def get_tuner_result(self) -> dict[str, Any]:
        if self._tuned is None:
            raise CompileError.also(ValueError)(f"{self.name} has not been tuned")
        return self._tuned

    def __getattr__(self, name: str) -> Any:
        if name in ("adapter", "artifact", "export_library", "get_host_source", "host_source"):
            raise Unsupported(f"JITKernel.{name}")
        raise AttributeError(f"'JITKernel' object has no attribute '{name}'")


def _check(param: KernelParam, value: Any) -> None:
    """As in the real package, a shape is not checked. The simulator finds what strays."""
    if not param.is_tensor:
        kind = numbers.Real if scalars.is_float(short_name(param.dtype)) else numbers.Integral
        return require(isinstance(value, kind),
                       f"{param.name} must be a number of type {param.dtype}, not {value!r}")
    require(tensors.is_tensor(value), f"{param.name} must be a tensor, not {type(value).__name__}")
    require(tensors.is_contiguous(value), f"{param.name} must be contiguous")
    found = tensors.dtype_of(value)
    require(found == short_name(param.dtype),
            f"{param.name} must be {param.dtype}, not {tensors.long_name(found)}")
