"""tilelang.compile and tilelang.jit, and the kernels that the command can launch from --arg."""
from __future__ import annotations

import functools
import inspect
import types
from typing import Any, Callable, Mapping

from ascsim import entries

from .kernel import JITKernel
from .script.buffers import require
from .script.function import Options, PrimFunc
from .transform import PassConfigKey
from .utils.target import determine_platform


def _build(name: str, func: PrimFunc, out_idx: Any = None, workspace_idx: Any = None,
           execution_backend: str = "cython", target: str = "auto", target_host: Any = None,
           platform: str = "auto", verbose: bool = False,
           pass_configs: Mapping[Any, Any] | None = None, debug_root_path: Any = None,
           compile_flags: Any = None) -> JITKernel:
    configs = {key.value if isinstance(key, PassConfigKey) else key: value
               for key, value in (pass_configs or {}).items()}
    options = Options(str(target), determine_platform(platform), configs)
    kernel = JITKernel(func, out_idx, workspace_idx, options, name)
    entries.register(name, kernel.plan)
    return kernel


def compile(func: PrimFunc, *args: Any, **settings: Any) -> JITKernel:
    return _build(getattr(func, "__name__", ""), func, *args, **settings)


class Factory:
    """A function that returns a prim_func. Calling this returns the compiled kernel."""

    def __init__(self, func: Callable[..., PrimFunc], settings: Mapping[str, Any]) -> None:
        self.func, self.settings, self.name = func, settings, func.__name__
        self.kernels: dict[Any, JITKernel] = {}
        functools.update_wrapper(self, func)
        bound = inspect.signature(_build).bind(self.name, func, **settings)
        bound.apply_defaults()
        self.__jit_impl__ = types.SimpleNamespace(**bound.arguments)  # scripts look up the target
        entries.register(self.name, self.plan)

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        return self if instance is None else functools.partial(self, instance)

    def __call__(self, /, *args: Any, **kwargs: Any) -> JITKernel:
        key = (args, tuple(sorted(kwargs.items())))
        if key not in self.kernels:
            self.kernels[key] = self._make(*args, **kwargs)
        return self.kernels[key]

    def _make(self, /, *args: Any, **kwargs: Any) -> JITKernel:
        func = self.func if isinstance(self.func, PrimFunc) else self.func(*args, **kwargs)
        return _build(self.name, func, **self.settings)

    def plan(self, request: entries.Request) -> entries.Plan:
        """The factory's own arguments come from -D or --arg."""
        arguments = {}
        for name, param in inspect.signature(self.func).parameters.items():
            value = request.value(name)
            if value is not None:
                arguments[name] = value
            require(value is not None or param.default is not param.empty or
                    param.kind in (param.VAR_POSITIONAL, param.VAR_KEYWORD),
                    f"{self.name} needs -D {name}=VALUE", TypeError)
        return self._make(**arguments).plan(request)  # a list among them could be no key


# Each may take over a function that is itself the kernel, as in upstream TileLang.
eager_styles: list[Callable[[Any, Mapping[str, Any]], Any]] = []


def jit(func: Any = None, **settings: Any) -> Any:
    """Takes the keywords of compile."""
    if func is None:
        return lambda found: jit(found, **settings)
    taken = (style(func, settings) for style in eager_styles)
    return next(filter(None, taken), None) or Factory(func, settings)


def _bare_functions(namespace: Mapping[str, Any]) -> dict[str, entries.Planner]:
    def plan(name: str, func: PrimFunc, request: entries.Request) -> entries.Plan:
        return _build(name, func).plan(request)

    return {name: functools.partial(plan, name, func) for name, func in namespace.items()
            if isinstance(func, PrimFunc) and not func.is_compiled}


entries.register_finder(_bare_functions)
