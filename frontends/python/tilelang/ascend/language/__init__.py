"""The `T` of upstream TileLang, for the Ascend 950.

Calls go into the IR as they are written. What they mean is for the passes in
frontends/tile/tilelang950 to say, and the scheduler then orders them.
"""
# flake8: noqa: F401
from __future__ import annotations

import functools

from ascsim.errors import lacking

from ...script.buffers import Tensor
from ...script.frames import Else, If, Parallel, Then, While, grid, loop_break, meta_var
from ...script.maths import *  # noqa: F401, F403
from . import simd
from .control import (Cube, Kernel, MixedKernel, PerCoreTask, Persistent, Pipelined, SimdVF, SimtVF,
                      Stage, Task, Vector, serial, unroll)
from .eager import const, dynamic, empty
from .maths import (exp2, float8_e4m3fn, float8_e5m2, log2,  # type: ignore[assignment]
                    reinterpret, rsqrt, sigmoid, truncdiv, truncmod)
from .memory import (access_ptr, alloc_fragment, alloc_l0a, alloc_l0b, alloc_l0c, alloc_l1,
                     alloc_reducer, alloc_shared, alloc_var, annotate_buffer_versions,
                     annotate_layout, annotate_manual_multi_buffer, reshape, view)
from .operations import (ascend_cross_core_set_flag, ascend_cross_core_wait_flag, ascend_get_buf,
                         ascend_pipe_barrier, ascend_rls_buf, ascend_set_copy_pad_value,
                         ascend_set_flag, ascend_sync_inter_arrive, ascend_sync_inter_wait,
                         ascend_wait_flag, assume, assume_conflict, assume_no_conflict, clear, copy,
                         dual_copy, fill, finalize_reducer, gemm, reduce_max, reduce_min,
                         reduce_sum, set_atomic, set_atomic_none, set_hf32_mode)
from .reader import macro, prim_func

half, float, int = float16, float32, int32
Buffer, Serial, Unroll, symbolic = Tensor, serial, unroll, dynamic
__getattr__ = functools.partial(lacking, __name__)
