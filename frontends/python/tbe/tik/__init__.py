"""TIK. Its calls write instructions as if they ran one after another; the scheduler adds sync.

values   scalars and expressions        builder  declarations, control flow and BuildCCE
tensor   views of memory                built    the kernel that results, and tikdb
moves, vector, cube, whole   the families of calls
"""
from __future__ import annotations

import functools
from typing import Any

from ascsim.errors import lacking

from ..common.platform import (get_soc_spec, scope_ca, scope_cb, scope_cbuf, scope_cbuf_out,
                               scope_cc, scope_gm, scope_ubuf, set_current_compile_soc_info)
from .cube import CubeCalls
from .moves import MoveCalls
from .tensor import Tensor
from .values import Expr, Scalar
from .values import all_of as all
from .values import any_of as any
from .values import negate
from .vector import VectorCalls
from .whole import WholeCalls

__all__ = ["Dprofile", "Expr", "Scalar", "Tensor", "Tik", "all", "any", "negate", "scope_ca",
           "scope_cb", "scope_cbuf", "scope_cbuf_out", "scope_cc", "scope_gm", "scope_ubuf"]
__getattr__ = functools.partial(lacking, __name__)


class Tik(MoveCalls, VectorCalls, CubeCalls, WholeCalls):
    """One kernel."""

    def __getattr__(self, name: str) -> Any:
        lacking("tik.Tik", name)


class Dprofile:
    """The older way to name the chip."""

    def __init__(self, ai_core_arch: str | None = None, ai_core_version: str | None = None) -> None:
        if ai_core_arch:
            set_current_compile_soc_info(f"{ai_core_arch} {ai_core_version}")

    def __getattr__(self, name: str) -> Any:
        keys = {"get_unified_buffer_size": "UB_SIZE", "get_l1_buffer_size": "L1_SIZE",
                "get_aicore_num": "CORE_NUM"}
        return functools.partial(get_soc_spec, keys.get(name) or lacking("tik.Dprofile", name))
