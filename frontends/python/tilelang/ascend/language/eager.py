"""A function under tilelang.jit that is itself the kernel. It is read anew for each set of shapes,
types and constants that it is called with."""
from __future__ import annotations

import ast
import functools
import inspect
import re
from typing import Any, Iterator, Mapping

from ascsim import entries, tensors
from ascsim.reader import Source

from ...jit import compile, eager_styles
from ...kernel import JITKernel
from ...script import function
from ...script.buffers import Buffer, Tensor, TensorType, differ, require
from ...script.dtypes import ScalarType, Symbol
from ...script.function import PrimFunc
from . import control
from .reader import AscendReader, attributes


def _type_of(value: Any) -> TensorType:
    return Tensor(tensors.shape_of(value), tensors.long_name(tensors.dtype_of(value)))


class _Input:
    """A tensor's shape and type, which the function may ask for before it annotates the tensor."""

    def __init__(self, kind: TensorType) -> None:
        self.shape, self.dtype = kind.shape, kind.dtype


class EagerReader(AscendReader):
    def __init__(self, kernel: PrimFunc, source: Source, given: Mapping[str, Any]) -> None:
        super().__init__(kernel, source)
        self.given = given  # a TensorType for a tensor; and maybe the values of T.const
        self.annotations = {node.target.id: node.annotation for node in source.tree.body
                            if isinstance(node, ast.AnnAssign) and node.value is None
                            and isinstance(node.target, ast.Name)}

    def read_parameters(self) -> None:
        for param in (*self.source.tree.args.args, *self.source.tree.args.kwonlyargs):
            self.node, name, value = param, param.arg, self.given.get(param.arg)
            kind = self.source.function.__annotations__.get(name)
            if name in self.annotations:
                self.names[name] = _Input(value) if isinstance(value, TensorType) else value
            elif isinstance(kind, (ScalarType, TensorType)) or isinstance(value, TensorType):
                self.guarded(self.declare, name,
                             kind if isinstance(kind, (ScalarType, TensorType)) else value)
            else:
                self.guarded(require, name in self.given, f"{name} needs a value", TypeError)
                self.names[name] = value

    def declare(self, name: str, kind: Any) -> None:
        found = self.given.get(name)
        if isinstance(kind, TensorType) and found is not None:
            require(isinstance(found, TensorType), f"{name} must be a tensor", TypeError)
            require(not differ(kind.shape, found.shape) and kind.dtype == found.dtype,
                    f"{name} must be {kind.dtype} of the shape {kind.shape}, not {found.dtype} of "
                    f"the shape {found.shape}")
        self.names[name] = self.function.add_param(name, kind)
        for extent in self.function.params[-1].shape:
            self.function.add_symbols(extent)

    def read_AnnAssign(self, node: ast.AnnAssign) -> None:
        if node.value is None and isinstance(node.target, ast.Name):
            return self.declare(node.target.id, self.eval(node.annotation))
        super().read_AnnAssign(node)

    def extent(self, name: str) -> int:
        """From the first tensor whose annotation has the bare name in its shape."""
        for tensor, annotation in self.annotations.items():
            kind = self.given.get(tensor)
            for shape in ast.walk(annotation) if isinstance(kind, TensorType) else ():
                for part, size in zip(getattr(shape, "elts", ()), getattr(kind, "shape")):
                    if isinstance(part, ast.Name) and part.id == name:
                        return int(size)
        require(name in self.given, f"no tensor's shape gives the value of {name}")
        return int(self.given[name])


def _named(names: str, make: Any) -> Any:
    values = tuple(map(make, re.findall(r"\w+", names)))
    return values[0] if len(values) == 1 else values


def const(names: str, dtype: Any = "int32") -> Any:
    function.current()
    reader = AscendReader.active[-1]
    require(isinstance(reader, EagerReader), "T.const is for the body of a tilelang.jit function")
    return _named(names, getattr(reader, "extent"))


def dynamic(names: str, dtype: Any = "int32") -> Any:
    return _named(names, lambda name: Symbol(name, dtype))


def empty(*shape: Any, dtype: Any = "float32") -> Any:
    """A tensor that each call makes. The shape may be one argument, and the type the next."""
    if isinstance(shape[0], (tuple, list)):
        shape, dtype = tuple(shape[0]), shape[1] if len(shape) > 1 else dtype
    kernel = function.current()
    return kernel.add_param(kernel.next_name, Tensor(shape, dtype))


class Eager:
    def __init__(self, source: Source, settings: Mapping[str, Any]) -> None:
        self.source, self.settings, self.name = source, settings, source.tree.name
        self.signature = inspect.signature(source.function)
        self.kernels: dict[str, JITKernel] = {}
        functools.update_wrapper(self, source.function)
        entries.register(self.name, self.plan)

    def _bind(self, args: Any, kwargs: Mapping[str, Any]) -> dict[str, Any]:
        own = {name: value for name, value in kwargs.items() if name in self.signature.parameters}
        bound = self.signature.bind_partial(*args, **own)
        bound.apply_defaults()
        return {**kwargs, **bound.arguments}

    def _read(self, given: Mapping[str, Any]) -> JITKernel:
        kernel = PrimFunc(self.name, attributes)
        reader = EagerReader(kernel, self.source, given)
        with kernel.reading():
            reader.read_parameters()
            reader.read_body()
        order = list(self.signature.parameters)
        kernel.params.sort(key=lambda param: (order + [param.name]).index(param.name))
        names = [param.name for param in kernel.params]
        results = reader.result if isinstance(reader.result, (tuple, list)) else [reader.result]
        outputs = [names.index(result.array.name) for result in results
                   if isinstance(result, Buffer) and result.array.name in set(names) - set(order)]
        require(reader.result is None or len(outputs) == len(results),
                "a kernel can return only tensors from T.empty", TypeError)
        hidden = [i for i, name in enumerate(names) if name not in order and i not in outputs]
        return compile(kernel, **{**self.settings, "out_idx": outputs, "workspace_idx": hidden})

    def compile(self, *args: Any, **kwargs: Any) -> JITKernel:
        """The values of T.const may be given by name, in the place of the tensors."""
        given = {name: _type_of(value) if tensors.is_tensor(value) else value
                 for name, value in self._bind(args, kwargs).items()}
        key = repr(sorted(given.items()))
        if key not in self.kernels:
            self.kernels[key] = self._read(given)
        return self.kernels[key]

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        given = self.signature.bind(*args, **kwargs)
        given.apply_defaults()
        kernel = self.compile(*args, **kwargs)
        results = kernel(*(given.arguments[param.name] for param in kernel.inputs))
        return results if len(kernel.out_idx) == 1 else tuple(results) or None

    def get_kernel_source(self, *args: Any, **kwargs: Any) -> str:
        return self.compile(*args, **kwargs).get_kernel_source()

    def plan(self, request: entries.Request) -> entries.Plan:
        given: dict[str, Any] = {}
        for position, name in enumerate(self.signature.parameters):
            if spec := request.tensor(name, position):
                given[name] = Tensor(spec.shape, tensors.long_name(spec.dtype))
            elif request.value(name) is not None:
                given[name] = request.value(name)
        return self.compile(**given).plan(request)


def _own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.FunctionDef):
            yield from (child, *_own_nodes(child))


def _take_over(func: Any, settings: Mapping[str, Any]) -> Eager | None:
    """If the function's own body opens a kernel of this dialect."""
    if not inspect.isfunction(func):
        return None
    source = Source.of(func)
    for node in _own_nodes(source.tree):
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and \
                node.attr in ("Kernel", "MixedKernel"):
            if getattr(source.names.get(node.value.id), "Kernel", None) is control.Kernel:
                return Eager(source, settings)
    return None


eager_styles.append(_take_over)
