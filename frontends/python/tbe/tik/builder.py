"""A TIK kernel's declarations and control flow, up to BuildCCE."""
from __future__ import annotations

import contextlib
import importlib
import math
from typing import Any, Iterator, Sequence

from ascsim import ir, scalars, tensors
from ascsim.errors import Unsupported
from ascsim.scalars import Value

from .. import kernels
from ..common import platform
from ..kernels import Port, Refusal
from . import tensor, values
from .built import Debugger, Kernel
from .tensor import Lifetime, need_tensor
from .values import Expr, index_of, ranged, value_of

_SPACES = {platform.scope_gm: "GM", platform.scope_ubuf: "UB", platform.scope_cbuf: "L1",
           platform.scope_ca: "L0A", platform.scope_cb: "L0B", platform.scope_cc: "L0C",
           platform.scope_cbuf_out: "L0C"}
_ROUNDINGS = {"": "none", "none": "none", "round": "rint", "floor": "floor", "ceil": "ceil",
              "ceiling": "ceil", "away-zero": "away", "to-zero": "trunc", "odd": "odd"}


def rounding(round_mode: str | None) -> str:
    if (round_mode or "") not in _ROUNDINGS:
        raise Refusal(f"there is no rounding mode {round_mode!r}")
    return _ROUNDINGS[round_mode or ""]


class Builder:
    def __init__(self, profiling: object = None, disable_debug: bool = True,
                 err_msg_level: int = 0, block_size: int = 32) -> None:
        if block_size != 32:
            raise Unsupported("a block_size other than 32")
        self.program = kernels.new_program("")
        self.kernel: Kernel | None = None
        self.tikdb = Debugger(self, not disable_debug)
        self.spaces: set[str] = set()
        self.is_unsynced = self._meets = self._is_on_cores = False
        self._lifetime = Lifetime()
        self._in_gm: list[tuple[tensor.Tensor, bool]] = []  # and whether BuildCCE may omit it
        self._contents: dict[ir.Buffer, bytes] = {}  # that tensors in GM start with
        self._inputs: list[values.Scalar] = []
        self._blocks: set[int] = set()
        self._taken: Value | None = None  # whether an arm of the if_scope that just ended has run

    def here(self) -> ir.Program:
        """For a statement at the user's line."""
        kernels.locate(self.program)
        self._taken = None
        return self.program

    def Tensor(self, dtype: str, shape: Sequence[Any], scope: str, name: str,
               enable_buffer_reuse: bool = False, no_reuse_list: object = None,
               reuse_list: object = None, is_workspace: bool = False, is_atomic_add: bool = False,
               max_mem_size: int | None = None, init_value: Any = None) -> tensor.Tensor:
        dtype, sizes = kernels.checked_dtype(dtype), tuple(map(index_of, kernels.sizes_in(shape)))
        if scope not in _SPACES:
            raise Refusal(f"there is no scope {scope!r}")
        if reuse_list or (init_value is not None and scope != platform.scope_gm):
            raise Unsupported("reuse_list, or init_value for a tensor on chip")
        if all(isinstance(size, int) for size in sizes):
            count = math.prod(kernels.checked_shape(sizes))
        elif max_mem_size:
            count = max_mem_size // kernels.size_of(dtype)
        else:
            raise Unsupported("a Tensor of a run-time shape without max_mem_size")
        is_global = scope == platform.scope_gm
        buffer = self.here().buffer(name, _SPACES[scope], kernels.ir_dtype(dtype), [count],
                                    at=0 if is_global else None)
        result = tensor.Tensor(self.program, buffer, name, scope, dtype, sizes,
                               tensor.packed_strides(sizes),
                               Lifetime() if is_global else self._lifetime)
        self.spaces.add(buffer.space)
        if is_global:
            self._in_gm.append((result, is_workspace or init_value is not None))
            if is_atomic_add:
                self._contents[buffer] = bytes(count * result.width)
            elif init_value is not None:
                self._contents[buffer] = _content(dtype, count, init_value)
        return result

    def Scalar(self, dtype: str = "int64", name: str = "reg_buf",
               init_value: Any = None) -> values.Scalar:
        dtype = kernels.checked_dtype(dtype)
        var = self.here().var(name, kernels.ir_dtype(dtype), 0)
        scalar = values.Scalar(self.program, var, dtype)
        if init_value is not None:
            scalar.set_as(init_value)
        return scalar

    def ScalarArray(self, dtype: str = "int64", length: int = 1, name: str = "reg_buf",
                    init_value: Any = None) -> _ScalarArray:
        dtype = kernels.checked_dtype(dtype)
        array = _ScalarArray(self.here(), name, dtype, length)
        given = init_value if isinstance(init_value, (list, tuple)) else [init_value] * length
        for index, value in enumerate(given if init_value is not None else ()):
            array[index].set_as(value)
        return array

    def InputScalar(self, dtype: str = "int64", name: str = "input_scalar") -> values.Scalar:
        dtype = kernels.checked_dtype(dtype)
        var = scalars.Var(self.program.fresh(name), kernels.ir_dtype(dtype))
        self._inputs.append(values.Scalar(self.program, var, dtype))
        return self._inputs[-1]

    def scalar_conv(self, round_mode: str, dst: values.Scalar, src: Any) -> None:
        source = src.var if isinstance(src, values.Scalar) else value_of(src)
        self.here().call("isa.cvt", dst.var, source, rounding(round_mode), type=dst.var.dtype,
                         source_type=scalars.dtype_of(source))

    def scalar_abs(self, dst: values.Scalar, src: Any) -> None:
        dst.set_as(Expr(abs(value_of(src))))

    def scalar_sqrt(self, dst: values.Scalar, src: Any) -> None:
        dst.set_as(Expr(scalars.Expr("sqrt", (scalars.cast("f64", value_of(src)),), "f64")))

    def scalar_max(self, dst: values.Scalar, src0: Any, src1: Any) -> None:
        dst.set_as(Expr(scalars.maximum(value_of(src0), value_of(src1))))

    def scalar_min(self, dst: values.Scalar, src0: Any, src1: Any) -> None:
        dst.set_as(Expr(scalars.minimum(value_of(src0), value_of(src1))))

    @contextlib.contextmanager
    def _block(self) -> Iterator[None]:
        outer, self._lifetime = self._lifetime, Lifetime()
        yield
        self._lifetime.has_ended, self._lifetime, self._taken = True, outer, None

    def _share(self, start: Value, end: Value, blocks: Value) -> tuple[Value, Value]:
        """The iterations of this block. A run-time count of blocks is that of the launch."""
        block = scalars.system("get_block_idx")
        if isinstance(blocks, int):
            self._blocks.add(blocks)
        if isinstance(end - start, int) and isinstance(blocks, int) and end - start == blocks:
            first = self.program.let("block", start + block)
            return first, first + 1
        each = scalars.ceil_div(end - start, scalars.system("get_block_num"))
        first = self.program.let("first", start + block * each)
        return first, scalars.minimum(first + each, end)

    @contextlib.contextmanager
    def for_range(self, begint: Any, endt: Any, name: str = "i", thread_num: int = 1,
                  thread_type: str = "whole", block_num: Any = 1, dtype: str = "int32",
                  for_type: str = "serial") -> Iterator[Expr]:
        start, end = ranged(begint, "begint", 0, 2 ** 31 - 1), ranged(endt, "endt", 0, 2 ** 31 - 1)
        blocks, program = ranged(block_num, "block_num", 1, 65535), self.here()
        ranged(thread_num, "thread_num", 0, 4)
        if isinstance(end - start, int) and end < start:
            raise Refusal(f"the range from {start} to {end} goes backwards")
        is_outer, spreads = not self._is_on_cores, str(blocks) != "1"
        if spreads and not is_outer:
            raise Refusal("a loop over cores cannot lie inside another")
        if spreads:
            start, end = self._share(start, end, blocks)
        self._is_on_cores |= spreads
        threads = thread_num if thread_num > 1 else None
        with program.loop(name, start, end, threads=threads) as counter, self._block():
            yield Expr(counter)
        self._is_on_cores = not is_outer

    @contextlib.contextmanager
    def _arm(self, condition: Value, taken: Value) -> Iterator[None]:
        is_open = scalars.both(scalars.negation(taken), condition)
        runs = self.here().let("condition", scalars.select(is_open, 1, 0))
        with self.program.if_(runs), self._block():
            yield
        self._taken = scalars.either(taken, runs)

    def if_scope(self, cond: Any) -> contextlib.AbstractContextManager[None]:
        return self._arm(value_of(cond), 0)

    def elif_scope(self, cond: Any) -> contextlib.AbstractContextManager[None]:
        if self._taken is None:
            raise Refusal("this must come straight after an if_scope or elif_scope")
        return self._arm(value_of(cond), self._taken)

    @contextlib.contextmanager
    def else_scope(self) -> Iterator[None]:
        with self.elif_scope(1):
            yield
        self._taken = None

    @contextlib.contextmanager
    def new_stmt_scope(self, disable_sync: bool = False) -> Iterator[None]:
        outer, self.is_unsynced = self.is_unsynced, self.is_unsynced or disable_sync
        with self.here().scope("unsynced" if disable_sync else "block"), self._block():
            yield
        self.is_unsynced = outer

    def composite(self, who: str) -> ir.Program:
        """As `here`, for a call of several instructions."""
        if self.is_unsynced:
            raise Refusal(f"{who} needs sync of its own, so it cannot be used under disable_sync")
        return self.here()

    def tik_break(self) -> None:
        self.here().jump("break")

    def tik_continue(self) -> None:
        self.here().jump("continue")

    def tik_return(self) -> None:
        self.here().jump("return")

    def block_barrier(self, sync_workspace: Any) -> None:
        need_tensor(sync_workspace, "block_barrier", "GM")
        self._meets = True
        self.here().call("isa.ffts_cross_core_sync", "MTE3", 0, 0)
        self.program.call("isa.wait_flag_dev", 0)

    def _kind(self) -> str:
        if self.spaces & {"L1", "L0A", "L0B", "L0C"}:
            if self._meets:
                raise Unsupported("block_barrier in a kernel that uses the cube")
            return "mix_1_1" if "UB" in self.spaces else "aic"
        return "mix_0_1" if self._meets else "aiv"

    def BuildCCE(self, kernel_name: str, inputs: Any, outputs: Any,
                 output_files_path: object = None, enable_l2: bool = False, config: object = None,
                 flowtable: Any = None, evaluates: object = None,
                 extend_params: object = None) -> Builder:
        if len(self._blocks) > 1:
            raise Refusal(f"all loops over cores need one block_num, not {sorted(self._blocks)}")
        given = [(one, is_output) for is_output, group in ((False, inputs), (True, outputs))
                 for one in kernels.as_list(group) if not isinstance(one, values.Scalar)]
        listed = [need_tensor(one, "BuildCCE", "GM").buffer for one, _ in given]
        scalar_inputs = [one for one in [*kernels.as_list(inputs), *(flowtable or ())]
                         if isinstance(one, values.Scalar)]
        if len(set(listed)) < len(listed) or {*scalar_inputs} != {*self._inputs}:
            raise Refusal("BuildCCE must list no tensor twice, and every InputScalar")
        hidden = [one for one, _ in self._in_gm if one.buffer not in listed]
        for one, is_hidden in self._in_gm:
            if one in hidden and not is_hidden:
                raise Refusal(f"{one} is neither an input, an output nor a workspace")
        self.program.name = kernel_name
        self.program.attrs.update(kind=self._kind(),
                                  for_other_chip=int(platform.is_for_other_chip()))
        self.kernel = Kernel(self.program, [self._port(*each) for each in given],
                             max(self._blocks, default=1),
                             [*listed, *(one.buffer for one in hidden)], scalar_inputs)
        self.kernel.workspaces = [self._port(one, True) for one in hidden]
        return self

    def _port(self, one: tensor.Tensor, is_output: bool) -> Port:
        is_known = all(isinstance(size, int) for size in one.sizes)
        shape = kernels.checked_shape(one.sizes if is_known else one.buffer.shape)
        return Port(one.name, one.dtype, shape, is_output, self._contents.get(one.buffer))


class _ScalarArray:
    def __init__(self, program: ir.Program, name: str, dtype: str, length: int) -> None:
        self.program, self.dtype, self.length = program, dtype, length
        self.buffer = program.buffer(name, "private", kernels.ir_dtype(dtype), [length])

    def __getitem__(self, index: Any) -> values.Scalar:
        element = ir.Element(self.buffer, [ranged(index, "the index", 0, self.length - 1)])
        return values.Scalar(self.program, element, self.dtype)


def _content(dtype: str, count: int, given: Any) -> bytes:
    numpy = importlib.import_module("numpy")
    if tensors.numpy_dtype(kernels.ir_dtype(dtype)).metadata:  # NumPy cannot convert to it
        raise Unsupported(f"init_value for a tensor of {dtype}")
    flat = numpy.array(given, dtype).ravel()
    if flat.size not in (1, count):
        raise Refusal(f"init_value has {flat.size} elements, but the tensor has {count}")
    return bytes(numpy.broadcast_to(flat, count).tobytes())
