"""The launch, the choice of core, vector blocks, loops, and the scheduler's units."""
from __future__ import annotations

import contextlib
import math
from typing import Any, Iterator, Mapping, Sequence

from ascsim import ir, scalars
from ascsim.errors import Unsupported
from ascsim.scalars import Value

from ...script import function
from ...script.buffers import constant, integer, require
from ...script.frames import INDEX_TYPE, Frame, Loop, index_type, span


def _id(name: str, register: str) -> Value:
    return ir.current().let(name, scalars.cast(INDEX_TYPE, scalars.system(register)))


def _launch(blocks: Sequence[Value], sids: int | None) -> Frame:
    kernel = function.current()
    if kernel.blocks is not None:
        raise Unsupported("a second T.Kernel in one function")
    require(len(blocks) == 1, "a kernel has exactly one block dimension")
    kernel.blocks = integer(blocks[0], "the number of blocks")
    kernel.program.attrs.update(blocks=kernel.blocks if isinstance(kernel.blocks, int) else None,
                                sids=sids)

    @contextlib.contextmanager
    def enter(names: Sequence[str]) -> Iterator[Any]:
        block = _id(names[0], "get_block_idx")
        kernel.in_kernel = True
        yield (block, _id(names[-1], "get_subblockid")) if sids else block
        kernel.in_kernel = False

    return Frame(enter)


def Kernel(*blocks: Value, prelude: str | None = None) -> Frame:
    """The memories that it uses decide which cores it has."""
    return _launch(blocks, None)


def MixedKernel(*blocks: Value, sids: int = 2, prelude: str | None = None) -> Frame:
    """It gives the block, and which of its vector cores this is."""
    require(sids in (1, 2), "sids must be 1 or 2")
    return _launch(blocks, sids)


def _scope(word: str, **attrs: ir.Operand) -> Frame:
    return Frame(lambda names: ir.current().scope(word, **attrs))


def Cube() -> Frame:
    return _scope("aic")


def Vector(vector: int = 2) -> Frame:
    require(vector in (1, 2), "vector must be 1 or 2")
    if vector == 1:
        ir.current().attrs["sids"] = 1

    @contextlib.contextmanager
    def enter(names: Sequence[str]) -> Iterator[Any]:
        with ir.current().scope("aiv"):
            yield _id(names[0], "get_subblockid")

    return Frame(enter)


def SimdVF(latency: int | None = None) -> Frame:
    return _scope("vf", latency=latency or None)


def SimtVF(threads: Any = 128, latency: int | None = None) -> Frame:
    """Element-wise code gives the same values in registers as in threads, and runs there."""
    return SimdVF(latency)


def Task(latency: int | None = None, ii: int | None = None) -> Frame:
    return _scope("task", latency=latency, ii=ii)


def PerCoreTask() -> Frame:
    """It is for code with barriers among blocks, which our scheduler keeps in place anyway."""
    return Frame(lambda names: contextlib.nullcontext())


def Stage(stage: int) -> Frame:
    return _scope("stage", stage=constant(stage, "a stage"))


def _loop(start: Value, stop: Value | None, step: Value | None,
          annotations: Mapping[str, Any] | None, stages: int = 0) -> Loop:
    first, last = (integer(bound, "a loop's bound") for bound in span(start, stop))
    offset = (annotations or {}).get("enable_offset")
    stride = 1 if step is None else integer(step, "a loop's step")
    return Loop(lambda names: ir.current().loop(
        names[0], first, last, stride, index_type(first, last),
        stages=constant(stages, "num_stages") or None, enable_offset=1 if offset else None))


def serial(start: Value, stop: Value | None = None, step: Value | None = None, *,
           annotations: Mapping[str, Any] | None = None) -> Loop:
    return _loop(start, stop, step, annotations)


def unroll(start: Value, stop: Value | None = None, step: Value | None = None, *,
           explicit: bool = False, unroll_factor: int | None = None,
           annotations: Mapping[str, Any] | None = None) -> Loop | range:
    """A range is for the reader to unroll, so that the index can choose a register."""
    bounds = [integer(bound, "a loop's bound") for bound in (*span(start, stop), step or 1)]
    if explicit and all(isinstance(bound, int) for bound in bounds):
        return range(*bounds)  # type: ignore[arg-type]
    return _loop(start, stop, step, annotations)


def Pipelined(start: Value, stop: Value | None = None, num_stages: int = 0, *,
              annotations: Mapping[str, Any] | None = None) -> Loop:
    return _loop(start, stop, None, annotations, num_stages)


def Persistent(domain: Sequence[Value], wave_size: Value, index: Value, group_size: Value = 8,
               num_stages: int = 0, annotations: Mapping[str, Any] | None = None) -> Loop:
    """The tiles are dealt out in groups of the last dimension, which is padded to whole groups."""
    require(domain, "T.Persistent needs a domain")
    *others, last = (integer(extent, "an extent") for extent in domain)
    group = scalars.maximum(1, scalars.minimum(group_size, last))
    groups = scalars.ceil_div(last, group)
    total = math.prod([*others, groups, group])  # type: ignore[list-item]
    waves = _loop(scalars.ceil_div(total, wave_size), None, None, annotations, num_stages)

    @contextlib.contextmanager
    def enter(names: Sequence[str]) -> Iterator[Any]:
        program = ir.current()
        require(len(names) == len(domain), f"the domain has {len(domain)} dimensions")
        with waves.enter(["wave"]) as wave:
            tile = program.let("tile", wave * wave_size + index)
            places: list[Value] = []
            rest = tile // group
            for extent in reversed(others):
                places.insert(0, rest % extent)
                rest //= extent
            column = rest * group + tile % group
            places.append(scalars.minimum(column, last - 1))  # so that tails can be ruled out
            fixed = [program.let(name, place) for name, place in zip(names, places)]
            with program.if_(column < last):
                yield fixed[0] if len(fixed) == 1 else fixed

    return Loop(enter)
