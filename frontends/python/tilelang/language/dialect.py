"""T.prim_func, and what the options of tilelang.compile say to the passes."""
from __future__ import annotations

import os
from typing import Any

from ascsim import ir, runtime
from ascsim.errors import Unsupported

from ..script import reader
from ..script.buffers import require
from ..script.function import Options
from ..transform import PassConfigKey

_SWITCHES = {
    "auto_sync": PassConfigKey.TL_ASCEND_AUTO_SYNC,
    "memory_planning": PassConfigKey.TL_ASCEND_MEMORY_PLANNING,
    "cv_combine": PassConfigKey.TL_ASCEND_AUTO_CV_COMBINE,
    "cv_sync": PassConfigKey.TL_ASCEND_AUTO_CV_SYNC,
}

# Later revisions have these. Each changes the kernel, so to ignore it would be to check another.
_LATER_SWITCHES = ("tl.ascend_auto_sync_vs", "tl.ascend_tail_mask")


def _attributes(options: Options) -> dict[str, ir.Operand]:
    require(options.target in ("auto", "ascendc", "pto"),
            f'the target must be "ascendc" or "pto", not "{options.target}"', AssertionError)
    if options.platform == "A5":
        raise Unsupported("TileLang-Ascend on the A5 platform (Ascend 950)")
    runtime.require_family("a2", "TileLang-Ascend")
    configs = options.pass_configs
    for key in filter(configs.get, _LATER_SWITCHES):
        raise Unsupported(f"the pass {key}")
    attributes: dict[str, ir.Operand] = {"family": "a2", "language": "tilelang"}
    attributes.update((name, 1) for name, key in _SWITCHES.items() if configs.get(key.value))
    if configs.get(PassConfigKey.TL_DISABLE_SAFE_MEMORY_ACCESS.value):
        attributes["safe_memory"] = 0
    if os.environ.get("TL_CCE_AUTO_SYNC", "").lower() == "off":
        attributes["cce_auto_sync"] = 0
    if options.target == "pto":
        attributes["target"] = "pto"
    return attributes


def prim_func(func: Any = None, private: bool = False, check_well_formed: bool = True) -> Any:
    return reader.read(func, _attributes) if func else prim_func
