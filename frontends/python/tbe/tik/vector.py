"""TIK's vector calls. vec_NAME has repeat strides only, and vNAME has block strides before them."""
from __future__ import annotations

import contextlib
import inspect
from typing import Any, Callable, Iterator, Sequence

from ascsim import ir, scalars
from ascsim.errors import Unsupported
from ascsim.scalars import Value

from ..kernels import Refusal
from .builder import Builder, rounding
from .moves import bits_of, reach
from .tensor import Tensor, need_same_type, need_tensor
from .values import Scalar, index_of, ranged, value_of

_FLOATS = ("float16", "float32")
_ARITHMETIC = (*_FLOATS, "int16", "int32")
_WORDS = ("int16", "uint16", "int32", "uint32")

# The operands between dst and repeat_times, and for each instruction the types that it takes.
_FAMILIES: dict[tuple[str, ...], dict[str, Sequence[str]]] = {
    ("src0", "src1"): {
        **dict.fromkeys(("vadd", "vsub", "vmul", "vmax", "vmin"), _ARITHMETIC),
        **dict.fromkeys(("vdiv", "vmla", "vmadd", "vmaddrelu"), _FLOATS),
        **dict.fromkeys(("vaddrelu", "vsubrelu"), (*_FLOATS, "int16")),
        **dict.fromkeys(("vand", "vor"), _WORDS[:2])},
    ("src",): {**dict.fromkeys(("vexp", "vln", "vabs", "vrec", "vsqrt", "vrsqrt"), _FLOATS),
               "vrelu": (*_FLOATS, "int32"), "vnot": _WORDS[:2]},
    ("src", "scalar"): {**dict.fromkeys(("vadds", "vmuls", "vmaxs", "vmins"), _ARITHMETIC),
                        **dict.fromkeys(("vaxpy", "vlrelu"), _FLOATS),
                        **dict.fromkeys(("vshl", "vshr"), _WORDS)},
    ("scalar",): {"vector_dup": (*_FLOATS, "bfloat16", *_WORDS)},
}
_TESTS = ("lt", "gt", "le", "ge", "eq", "ne")


def _ones(count: Value) -> Value:
    if isinstance(count, int):
        return (1 << min(max(count, 0), 64)) - 1
    few = (scalars.cast("s64", 1) << scalars.maximum(count, 0)) - 1
    return scalars.select(count >= 64, -1, few)


def _swept(one: Tensor, lanes: Value, repeat: Value, block: Value, stride: Value) -> ir.Region:
    blocks = scalars.ceil_div(lanes * one.width, 32)
    return one.region(32 * reach(repeat, stride, reach(blocks, block, 1)))


def _typed(value: Any, like: Tensor, who: str) -> Value:
    if not isinstance(value, Scalar):
        return value_of(value)
    if value.dtype != like.dtype and "float" in value.dtype + like.dtype:
        raise Refusal(f"{who} needs equal types, but has {like} and a Scalar of {value.dtype}")
    return value.var


def _checked(who: str, types: Sequence[str], *operands: Any) -> list[Tensor]:
    tensors = [need_tensor(one, who, "UB") for one in operands]
    need_same_type(who, *tensors)
    if tensors[0].dtype not in types:
        raise Refusal(f"{who} takes {', '.join(types)}, not {tensors[0]}")
    return tensors


class VectorCalls(Builder):
    @contextlib.contextmanager
    def _masked(self, mask: Any, width: int, mask_mode: str = "normal") -> Iterator[Value]:
        """One task under the mask, which is a count or two words. Gives the lanes that it spans."""
        if mask_mode not in ("normal", "counter"):
            raise Refusal(f'mask_mode must be "normal" or "counter", not {mask_mode!r}')
        lanes: Value = 256 // width
        words: Sequence[Value]
        if mask_mode == "counter":
            lanes = ranged(mask, "mask", 1, 2 ** 32 - 1)
            words = 0, lanes
        elif isinstance(mask, (list, tuple)) and len(mask) == 2:
            words = [ranged(word, "a word of mask", 0, 2 ** 64 - 1) for word in mask]
        else:
            lanes = ranged(mask, "mask", 1, 256 // width)
            words = _ones(lanes - 64), _ones(lanes)
        is_whole = mask_mode != "counter" and isinstance(mask, int) and mask == 256 // width
        with self.here().scope("task"):
            if mask_mode == "counter":
                self.program.call("isa.set_mask_count")
            if not is_whole:
                self.program.call("isa.set_vector_mask", *words)
            yield lanes
            if mask_mode == "counter":
                self.program.call("isa.set_mask_norm")
            if not is_whole:
                self.program.call("isa.set_vector_mask", -1, -1)

    def _issue(self, op: str, mask: Any, tensors: Sequence[Tensor], scalar: Sequence[Value],
               repeat_times: Any, blocks: Sequence[Any], strides: Sequence[Any],
               mask_mode: str = "normal", **named: ir.Operand) -> None:
        repeat = ranged(repeat_times, "repeat_times", 0, 255)
        blocks = [ranged(one, "a block stride", 0, 65535) for one in blocks]
        strides = [ranged(one, "a repeat stride", 0, 4095) for one in strides]
        width = max(one.width for one in tensors)
        with self._masked(mask, width, mask_mode) as lanes:
            count, each = ((scalars.ceil_div(lanes, 256 // width), 256 // width)
                           if mask_mode == "counter" else (repeat, lanes))
            regions = [_swept(one, each, count, block, stride)
                       for one, block, stride in zip(tensors, blocks, strides)]
            spare = [0] * (len(tensors) == 1)  # vector_dup has the strides of a source
            self.program.call(f"isa.{op}", *regions, *scalar, repeat, *blocks, *spare, *strides,
                              *spare, type=tensors[0].buffer.dtype,
                              source_type=tensors[-1].buffer.dtype, **named)

    def vconv(self, mask: Any, round_mode: str, dst: Tensor, src: Tensor, repeat_times: Any,
              dst_blk_stride: Any, src_blk_stride: Any, dst_rep_stride: Any, src_rep_stride: Any,
              deqscale: Any = None, ldst_high_half: bool = False, stride_unit: int = 0) -> None:
        if stride_unit or ldst_high_half or isinstance(deqscale, (Tensor, tuple, list)):
            raise Unsupported("vconv with stride_unit, ldst_high_half or a compound deqscale")
        tensors = [need_tensor(one, "vconv", "UB") for one in (dst, src)]
        if ((dst.dtype, src.dtype) == ("float16", "int32")) != (deqscale is not None):
            raise Refusal("deqscale is for converting int32 to float16, which needs it")
        if deqscale is not None:
            self.here().call("isa.set_deqscale", bits_of(deqscale, dst))
        self._issue("vconv", mask, tensors, (), repeat_times, (dst_blk_stride, src_blk_stride),
                    (dst_rep_stride, src_rep_stride), round=rounding(round_mode))

    def vec_conv(self, mask: Any, round_mode: str, dst: Tensor, src: Tensor, repeat_times: Any,
                 dst_rep_stride: Any, src_rep_stride: Any, deqscale: Any = None,
                 ldst_high_half: bool = False) -> None:
        self.vconv(mask, round_mode, dst, src, repeat_times, 1, 1, dst_rep_stride, src_rep_stride,
                   deqscale, ldst_high_half)

    def _compare(self, test: str, dst: Tensor, src0: Tensor, src1: Tensor, repeat_times: Any,
                 blocks: Sequence[Any], strides: Sequence[Any]) -> None:
        who = f"vcmpv_{test}"
        sources = _checked(who, (*_FLOATS, "int32") if test == "eq" else _FLOATS, src0, src1)
        repeat, lanes = ranged(repeat_times, "repeat_times", 0, 255), 256 // src0.width
        blocks, strides = [*map(index_of, blocks)], [*map(index_of, strides)]
        self.here().call(
            f"isa.{who}", need_tensor(dst, who, "UB").region(repeat * lanes // 8),
            *(_swept(one, lanes, repeat, *each) for one, *each in zip(sources, blocks, strides)),
            repeat, 1, *blocks, 8, *strides, type=src0.buffer.dtype)

    def vec_sel(self, mask: Any, mode: int, dst: Tensor, sel: Tensor, src0: Tensor, src1: Any,
                repeat_times: Any, dst_rep_stride: Any = 0, src0_rep_stride: Any = 0,
                src1_rep_stride: Any = 0) -> None:
        """Mode 0 takes the same bits for each repeat; in mode 1, src1 is a number."""
        ranged(mode, "mode", 0, 2)
        _checked("vec_sel", _FLOATS, dst, src0, *([] if mode == 1 else [src1]))
        repeat = ranged(repeat_times, "repeat_times", 0, 255)
        strides = [*map(index_of, (dst_rep_stride, src0_rep_stride, src1_rep_stride))]
        bits = need_tensor(sel, "vec_sel", "UB").region(repeat * 32 // dst.width if mode else 16)
        with self.new_stmt_scope():
            register = bits if mode == 0 else self._selection_register(dst, bits, src1, mode)
            with self._masked(mask, dst.width) as lanes:
                if mode == 2:  # so that the scheduler sees the bits being read
                    self.program.call("isa.set_cmpmask", bits)
                self.program.call("isa.set_cmpmask", register)
                regions = [_swept(one, lanes, repeat, 1, rep) if isinstance(one, Tensor) else bits
                           for one, rep in zip((dst, src0, src1), strides)]
                self.program.call("isa.vsel", *regions, repeat, 1, 1, 1, *strides, mode,
                                  type=dst.buffer.dtype)

    def _selection_register(self, dst: Tensor, bits: ir.Region, other: Any, mode: int) -> ir.Region:
        """A block with what CMPMASK is to hold: the number, or the address of the bits."""
        dtype = dst.buffer.dtype if mode == 1 else "u32"
        block = self.composite("vec_sel").buffer("selection", "UB", dtype, [16])
        self.program.call("fill", block, _typed(other, dst, "vec_sel") if mode == 1
                          else ir.address_of(bits))
        return ir.Region(block, [0], [16])

    def _reduce(self, op: str, mask: Any, dst: Tensor, src: Tensor, repeat_times: Any,
                strides: Sequence[Any], order: str | None = None) -> None:
        _checked(op, _FLOATS, dst, src)
        repeat = ranged(repeat_times, "repeat_times", 0, 255)
        dst_rep, block, stride = (ranged(one, "a stride", 0, 65535) for one in strides)
        results = 128 // dst.width if op == "vcpadd" else 8 if op.startswith("vcg") else (
            2 if order == "value_index" else 1)
        target = dst.region(reach(repeat, dst_rep, 1) * results * dst.width)
        with self._masked(mask, src.width) as lanes:
            self.program.call(f"isa.{op}", target, _swept(src, lanes, repeat, block, stride),
                              repeat, dst_rep, block, stride, order=order, type=src.buffer.dtype)

    def _reduce_repeats(self, op: str, mask: Any, src: Tensor, work: Tensor, repeat_times: Any,
                        stride: Any, order: str | None) -> Value:
        """Leaves each repeat's result in `work`, and returns how many there are."""
        self.composite(f"vec_reduce_{op[2:]}")
        repeat, each = ranged(repeat_times, "repeat_times", 1, 4095), 1 + (order == "value_index")
        with self.for_range(0, scalars.ceil_div(repeat, 255)) as part:
            first = part * 255
            self._reduce(op, mask, work[first * each], src[first * stride * (32 // src.width)],
                         scalars.minimum(repeat - first.value, 255), (1, 1, stride), order)
        return repeat

    def vec_reduce_add(self, mask: Any, dst: Tensor, src: Tensor, work_tensor: Tensor,
                       repeat_times: Any, src_rep_stride: Any) -> None:
        _checked("vec_reduce_add", _FLOATS, dst, src)
        count = self._reduce_repeats("vcadd", mask, src, work_tensor, repeat_times,
                                     src_rep_stride, None)
        self.program.call("reduce_sum", dst.region(1), work_tensor.region(count * src.width), 1)

    def _extreme(self, kind: str, mask: Any, dst: Tensor, src: Tensor, work: Tensor,
                 repeat_times: Any, stride: Any, cal_index: bool) -> None:
        """The index counts lanes through the repeats, and has the bits of an unsigned integer."""
        _checked(f"vec_reduce_{kind}", _FLOATS, dst, src)
        count = self._reduce_repeats(f"vc{kind}", mask, src, work, repeat_times, stride,
                                     "value_index" if cal_index else "value")
        if not cal_index:
            self.program.call(f"reduce_{kind}", dst.region(1), work.region(count * src.width), 1)
            return
        best, unsigned = self.Scalar(), f"uint{8 * src.width}"
        with self.for_range(1, count) as repeat:
            new, old = (self.Scalar(src.dtype, init_value=work[2 * at]) for at in (repeat, best))
            with self.if_scope(new > old if kind == "max" else new < old):
                best.set_as(repeat)
        lane = self.Scalar(init_value=work[2 * best + 1].reinterpret_cast_to(unsigned))
        dst.set_as(work[2 * best])
        dst[1].reinterpret_cast_to(unsigned).set_as(best * (256 // src.width) + lane)

    def vec_reduce_max(self, mask: Any, dst: Tensor, src: Tensor, work_tensor: Tensor,
                       repeat_times: Any, src_rep_stride: Any, cal_index: bool = False) -> None:
        self._extreme("max", mask, dst, src, work_tensor, repeat_times, src_rep_stride, cal_index)

    def vec_reduce_min(self, mask: Any, dst: Tensor, src: Tensor, work_tensor: Tensor,
                       repeat_times: Any, src_rep_stride: Any, cal_index: bool = False) -> None:
        self._extreme("min", mask, dst, src, work_tensor, repeat_times, src_rep_stride, cal_index)


def _define(name: str, parameters: Sequence[str], body: Callable[..., None],
            **defaults: Any) -> None:
    """Adds a method, whose body gets the builder and the arguments by name."""
    kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
    signature = inspect.Signature([*(inspect.Parameter(one, kind) for one in parameters),
                                   *(inspect.Parameter(one, kind, default=value)
                                     for one, value in defaults.items())])

    def method(self: VectorCalls, *args: Any, **named: Any) -> None:
        try:
            given = {**defaults, **signature.bind(*args, **named).arguments}
        except TypeError as error:
            raise Refusal(f"{name}{signature}: {error}") from None
        if given.get("stride_unit"):
            raise Unsupported("stride_unit")
        body(self, given)

    setattr(VectorCalls, name, method)


def _strides(operands: Sequence[str], kind: str) -> list[str]:
    return [f"{one}_{kind}_stride" for one in operands if one != "scalar"]


def _define_elementwise(op: str, sources: Sequence[str], types: Sequence[str]) -> None:
    names = [one for one in ("dst", *sources) if one != "scalar"]
    blocks, strides = _strides(names, "blk"), _strides(names, "rep")

    def body(self: VectorCalls, given: dict[str, Any]) -> None:
        tensors = [need_tensor(given[one], op, "UB") for one in names]
        widens = op in ("vmla", "vaxpy") and tensors[0].dtype == "float32"
        like = _checked(op, types, *tensors[widens:])[-1]
        scalar = [index_of(given[one]) if op in ("vshl", "vshr") else _typed(given[one], like, op)
                  for one in sources if one == "scalar"]
        self._issue(op, given["mask"], tensors, scalar, given["repeat_times"],
                    [given.get(one, 1) for one in blocks], [given[one] for one in strides],
                    given.get("mask_mode", "normal"))

    head = ["mask", "dst", *sources, "repeat_times"]
    short = "vec_dup" if op == "vector_dup" else f"vec_{op[1:]}"
    _define(op, [*head, *blocks, *strides], body, stride_unit=0, mask_mode="normal")
    _define(short, [*head, *strides], body)
    if op in ("vln", "vrec", "vrsqrt"):  # the simulator's instructions have that precision
        _define(f"{short}_high_preci", [*head[:-1], "work_tensor", head[-1], *strides], body)


def _define_compare(test: str) -> None:
    sources = ("src0", "src1")
    head, blocks, strides = ["dst", *sources, "repeat_times"], *(
        _strides(sources, kind) for kind in ("blk", "rep"))

    def body(self: VectorCalls, given: dict[str, Any]) -> None:
        self._compare(test, given["dst"], given["src0"], given["src1"], given["repeat_times"],
                      [given.get(one, 1) for one in blocks], [given[one] for one in strides])

    _define(f"vcmpv_{test}", [*head, *blocks, *strides], body)
    _define(f"vec_cmpv_{test}", [*head, *strides], body)


def _define_reduction(op: str) -> None:
    strides = ["dst_rep_stride", "src_blk_stride", "src_rep_stride"]

    def body(self: VectorCalls, given: dict[str, Any]) -> None:
        self._reduce(op, given["mask"], given["dst"], given["src"], given["repeat_times"],
                     [given[one] for one in strides],
                     "value_index" if op in ("vcmax", "vcmin") else None)

    _define(op, ["mask", "dst", "src", "repeat_times", *strides], body, stride_unit=0)


for _sources, _ops in _FAMILIES.items():
    for _op, _types in _ops.items():
        _define_elementwise(_op, _sources, _types)
for _test in _TESTS:
    _define_compare(_test)
for _op in ("vcadd", "vcmax", "vcmin", "vcgadd", "vcgmax", "vcgmin", "vcpadd"):
    _define_reduction(_op)
