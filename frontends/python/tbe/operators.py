"""Finds the operator in a file that launches nothing, and calls it as a framework would."""
from __future__ import annotations

import functools
import inspect
import os
from typing import Any, Callable, Mapping, Sequence, TypeVar

from ascsim import entries, tensors
from ascsim.entries import Plan, Request, TensorSpec
from ascsim.errors import CompileError, SourceError

from . import kernels
from .kernels import Built, Port

Function = TypeVar("Function", bound=Callable[..., Any])


def mark(function: Function, **facts: Any) -> Function:
    """`role` is "entry" or "compute". An entry may have `kinds` of parameters, or a `planner`."""
    setattr(function, "_tbe", {**getattr(function, "_tbe", {}), **facts})
    return function


def _facts(function: object) -> Mapping[str, Any]:
    facts: Mapping[str, Any] = vars(function).get("_tbe", {})
    return facts


def error_at(function: Callable[..., Any], message: str) -> CompileError:
    code = inspect.unwrap(function).__code__
    return CompileError(message, code.co_filename, code.co_firstlineno)


def _at_start(port: Port) -> entries.Argument:
    if port.content and any(port.content):
        return port.content
    return TensorSpec(kernels.ir_dtype(port.dtype), port.shape, unwritten=not port.content,
                      zeroed=bool(port.content))


def plan_of(kernel: Built, names: Sequence[str], request: Request) -> Plan:
    """`names` are for the ports."""
    names = kernel.distinct_names(names)
    arguments = {name: _at_start(port)
                 for port, name in zip(kernel.ports + kernel.workspaces, names) if port.is_output}
    return Plan(kernel.text(names), request.blocks or kernel.blocks, arguments)


def _description(request: Request, name: str, spec: TensorSpec) -> dict[str, Any]:
    usual = {4: "NCHW", 5: "NC1HWC0"}.get(len(spec.shape), "ND")
    given = {key: request.value(f"{name}.{key}")
             for key in ("shape", "dtype", "format", "ori_shape", "ori_format")}
    for key in ("shape", "ori_shape"):
        if not isinstance(given[key], (list, tuple, type(None))):
            raise CompileError(f"-D {name}.{key} takes a list such as [8,64], not {given[key]}")
    shape = tuple(given["shape"] or spec.shape)
    layout = given["format"] or usual
    return {"shape": shape, "dtype": given["dtype"] or tensors.long_name(spec.dtype),
            "format": layout, "ori_shape": tuple(given["ori_shape"] or shape),
            "ori_format": given["ori_format"] or ("NCHW" if layout == "NC1HWC0" else layout),
            "range": [(size, size) for size in shape]}


def _arguments(entry: Callable[..., Any], request: Request) -> dict[str, Any]:
    """A tensor with no --arg, as an output usually has none, is described as the first one."""
    parameters = list(inspect.signature(entry).parameters.values())
    kinds = dict(zip((p.name for p in parameters), _facts(entry).get("kinds", ())))
    arguments: dict[str, Any] = {}
    first = None
    for position, parameter in enumerate(parameters):
        name, kind = parameter.name, kinds.get(parameter.name, "")
        spec, value = request.tensor(name, position), request.value(name, position)
        first = first or spec
        is_needed = parameter.default is parameter.empty
        if value is not None:
            arguments[name] = float(value) if "ATTR_FLOAT" in kind and type(value) is int else value
        elif spec or kind in ("REQUIRED_INPUT", "REQUIRED_OUTPUT") or (is_needed and not kind):
            if not first:
                raise error_at(entry, f"{name} needs a shape and a type: --arg '{name}=f16[8,64]'")
            arguments[name] = _description(request, name, spec or first)
        elif is_needed and kind.startswith("OPTION"):
            arguments[name] = None
        elif is_needed:
            raise error_at(entry, f"{name} needs a value from --arg")
    return arguments


def _port_names(kernel: Built, described: list[str]) -> list[str]:
    """The inputs take the first of the entry's names, and the outputs the last."""
    inputs = sum(not port.is_output for port in kernel.ports)
    spare = described[inputs:]
    outputs = len(kernel.ports) - inputs
    names = {False: iter(described[:inputs]), True: iter(spare[max(len(spare) - outputs, 0):])}
    return [next(names[port.is_output], port.name) for port in kernel.ports]


def _plan_entry(entry: Callable[..., Any], request: Request) -> Plan:
    arguments = _arguments(entry, request)
    before = len(kernels.built)
    try:
        entry(**arguments)
    except SourceError:
        raise
    except RuntimeError as refusal:  # with which an operator turns its arguments down
        raise error_at(entry, f"{entry.__name__} refuses its arguments: {refusal}") from None
    if len(kernels.built) == before:
        raise error_at(entry, f"{entry.__name__} builds no kernel")
    described = [name for name, value in arguments.items() if isinstance(value, dict)]
    return plan_of(kernels.built[-1], _port_names(kernels.built[-1], described), request)


def _plan_built(kernel: Built, request: Request) -> Plan:
    return plan_of(kernel, [port.name for port in kernel.ports], request)


def _find(namespace: Mapping[str, Any]) -> Mapping[str, entries.Planner]:
    """The marked entries; or the function named as the file; or the last to take a kernel_name; or
    what the file has built."""
    own = {name: value for name, value in namespace.items() if inspect.isfunction(value)
           and value.__module__ == namespace["__name__"] and _facts(value).get("role") != "compute"}
    stem = os.path.splitext(os.path.basename(namespace["__file__"]))[0]
    naming = [name for name in own if "kernel_name" in inspect.signature(own[name]).parameters]
    names = [name for name in own if _facts(own[name])] or (
        [stem] if stem in naming else naming[-1:])
    if not names:
        return {kernel.name: functools.partial(_plan_built, kernel)
                for kernel in kernels.built}
    return {name: functools.partial(_facts(own[name]).get("planner", _plan_entry), own[name])
            for name in names}


entries.register_finder(_find)
