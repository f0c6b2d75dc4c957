"""The `T` of TileLang-Ascend, for Atlas A2 and A3.

Calls go into the IR as they are written, as the `tl.` operations of docs/tilelang-passes.md. What
they mean is for the passes in frontends/tile/tilelang to say.
"""
# flake8: noqa: F401
from __future__ import annotations

from typing import Any

from ascsim.errors import CompileError, lacking

from ..script.buffers import Tensor
from ..script.dtypes import Symbol as symbolic
from ..script.frames import Else, If, Parallel, Then, While, grid, loop_break, meta_var, serial
from ..script.maths import *  # noqa: F401, F403
from ..script.reader import macro
from . import tile
from .control import Kernel, Persistent, Pipelined, Scope, func_attr, unroll, use_swizzle
from .dialect import prim_func
from .memory import (alloc_fragment, alloc_L0A, alloc_L0B, alloc_L0C, alloc_L1, alloc_shared,
                     alloc_ub, alloc_var, annotate_address, annotate_layout, reinterpretcast,
                     reshape, view)
from .operations import (barrier_all, copy, dump_tensor, gemm_v0, mma, pipe_barrier, printf,
                         set_cross_flag, set_deq_scale, set_flag, sync_all, wait_cross_flag,
                         wait_flag)
from .reduce_ascend import reduce_max, reduce_min, reduce_sum

Buffer, npu_use_swizzle = Tensor, use_swizzle


def __getattr__(name: str) -> Any:
    if name == "alloc_local":
        raise CompileError.also(AttributeError)(
            "TileLang-Ascend has no T.alloc_local: use T.alloc_var, or T.alloc_ub and the like")
    lacking(__name__, name)
