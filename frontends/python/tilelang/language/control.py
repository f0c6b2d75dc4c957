"""The launch, the choice of core, and loops."""
from __future__ import annotations

import contextlib
import math
from typing import Any, Iterator, Mapping, Sequence

from ascsim import ir, scalars
from ascsim.errors import Unsupported
from ascsim.scalars import Value

from ..script import function
from ..script.buffers import constant, integer, require
from ..script.frames import INDEX_TYPE, Frame, Loop, nest, span


def Kernel(*blocks: Value, threads: Any = None, is_cpu: bool = False, prelude: str | None = None,
           is_npu: bool = False, pipeline: bool = False) -> Frame:
    """It gives (cid, vid); or with `threads`, cid alone."""
    kernel = function.current()
    if not is_npu:
        raise Unsupported("T.Kernel without is_npu=True, which is for another device,")
    if kernel.blocks is not None:
        raise Unsupported("a second T.Kernel in one function")
    require(len(blocks) == 1, "a kernel has exactly one block dimension", AssertionError)
    require(threads in (None, 1, 2, [1], [2], (1,), (2,)), "threads must be 1 or 2", AssertionError)
    kernel.blocks = integer(blocks[0], "the number of blocks")
    kernel.program.attrs.update(
        blocks=kernel.blocks if isinstance(kernel.blocks, int) else None,
        threads=threads[0] if isinstance(threads, (list, tuple)) else threads)

    @contextlib.contextmanager
    def enter(names: Sequence[str]) -> Iterator[Any]:
        registers = ("get_block_idx", "get_subblockid")[:1 if threads else 2]
        ids = [kernel.program.let(name, scalars.cast(INDEX_TYPE, scalars.system(register)))
               for name, register in zip(("cid", "vid"), registers)]
        kernel.in_kernel = True
        yield ids[0] if threads else ids
        kernel.in_kernel = False

    return Frame(enter)


def Scope(name: str) -> Frame:
    """As in the real compiler, anything but "V" is the cube core."""
    return Frame(lambda names: ir.current().scope("aiv" if name == "V" else "aic"))


def func_attr(attrs: Mapping[str, Any]) -> None:
    """The real compiler reads none of those that a script may set."""
    ir.current()


def unroll(start: Value, stop: Value | None = None, *, annotations: Any = None) -> Loop:
    return nest([span(start, stop)], unroll=1)


def Pipelined(start: Value, stop: Value | None = None, num_stages: int = 0,
              order: Sequence[int] | None = None, stage: Sequence[int] | None = None,
              sync: Any = None, group: Any = None, cross_interval: int = 1) -> Loop:
    if sync or group:
        raise Unsupported("T.Pipelined with sync= or group=")
    kernel, stages = function.current(), constant(num_stages, "num_stages")
    kernel.stages = max(kernel.stages, stages)
    return nest([span(start, stop)], stages=stages or None,
                cross_interval=constant(cross_interval, "cross_interval"), order=order or None,
                stage=stage or None)


def Persistent(domain: Sequence[Value], wave_size: Value, index: Value,
               group_size: Value = 8) -> Loop:
    extents = [integer(extent, "an extent") for extent in domain]
    require(extents, "T.Persistent needs a domain")

    @contextlib.contextmanager
    def enter(names: Sequence[str]) -> Iterator[Any]:
        program = ir.current()
        require(len(names) == len(extents), f"the domain has {len(extents)} dimensions")
        places = [program.var(name, INDEX_TYPE) for name in names]
        waves = scalars.ceil_div(math.prod(extents), wave_size)  # type: ignore[arg-type]
        with program.loop("wave", 0, waves, 1, INDEX_TYPE) as wave:
            program.call("tl.persistent", wave * wave_size + index, group_size,
                         *(part for pair in zip(places, extents) for part in pair))
            fixed = [program.let(name, place) for name, place in zip(names, places)]
            yield fixed[0] if len(fixed) == 1 else fixed

    return Loop(enter)


def use_swizzle(cid: Value, m: int, n: int, k: int, block_m: int, block_n: int, off: int = 1,
                dir: int = 0, in_loop: bool = False) -> Value:
    """The tile that a block works on."""
    require(m % block_m == 0 and n % block_n == 0,
            "m and n must be multiples of block_m and block_n", AssertionError)
    program = ir.current()
    tile = program.var("tile", INDEX_TYPE)
    program.call("tl.use_swizzle", tile, cid, m, n, block_m, block_n, off, dir)
    return program.let("tile", tile)
