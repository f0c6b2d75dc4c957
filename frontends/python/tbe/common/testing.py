"""Runs a DSL graph on arrays. The vendor's does so on the CPU; here it is a checked launch."""
from __future__ import annotations

import contextlib
import functools
import importlib
from typing import Any, Callable, Iterator, Sequence

from ascsim.errors import lacking

from .. import kernels
from ..dsl.elementwise import copied
from ..graph import Graph, Tensor
from ..kernels import Refusal

__all__ = ["assert_allclose", "build", "debug", "get_ctx", "is_debug_mode", "print_tensor", "run"]
__getattr__ = functools.partial(lacking, __name__)


class _Session:
    def __init__(self) -> None:
        self.watches: list[tuple[Tensor, Callable[[Any], None]]] = []
        self.graph: Graph | None = None
        self.listed = 0


_sessions: list[_Session] = []


def _session() -> _Session:
    if not _sessions:
        raise Refusal("this can only be used inside `with debug():`")
    return _sessions[-1]


@contextlib.contextmanager
def debug(target: str = "cpu") -> Iterator[None]:
    _sessions.append(_Session())
    try:
        yield
    finally:
        _sessions.pop()


def is_debug_mode() -> bool:
    return bool(_sessions)


def get_ctx() -> None:
    """There is one device."""


def print_tensor(tensor: Tensor) -> None:
    _session().watches.append((copied(tensor), lambda values: print(tensor, values, sep="\n")))


def assert_allclose(actual: Any, desired: Any, tol: Sequence[float] | None = None) -> None:
    """A tensor of the graph is compared once it has run. `tol` is relative and absolute."""
    relative, absolute = tol or (1e-7, 1e-7)
    check = functools.partial(importlib.import_module("numpy.testing").assert_allclose,
                              desired=desired, rtol=relative, atol=absolute)
    if isinstance(actual, Tensor):
        _session().watches.append((copied(actual), check))
    else:
        check(actual)


def build(inputs: object, args: Sequence[Tensor], name: str = "default_function") -> None:
    session = _session()
    session.listed = len(args)
    session.graph = Graph(name, [*args, *(tensor for tensor, _ in session.watches)])


def run(*args: Any) -> None:
    """Takes a tvm.nd.array for each tensor that was built."""
    session = _session()
    arrays = [array.values for one in args for array in kernels.as_list(one)]
    if not session.graph or len(arrays) != session.listed:
        raise Refusal("run comes after build, and takes an array for each of its tensors")
    for port, array in zip(session.graph.ports, arrays):
        port.check(array)
    watched = [port.new_array() for port in session.graph.ports[session.listed:]]
    session.graph.launch([*arrays, *watched])
    for (_, watch), values in zip(session.watches, watched):
        watch(values)
