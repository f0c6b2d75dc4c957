"""The vf operations that reach UB."""
from __future__ import annotations

from typing import Any

from ascsim.scalars import Expr, Value

from ._dtypes import DataType
from ._enums import DataCopyMode, LoadDist, MemBarMode, StoreDist
from ._errors import expect, index, require
from ._registers import (DATA, MASK, UNALIGNED, AddressRegister, Register, Result, UbPointer, emit,
                         is_mask, mask_of, register, size_of, width)

REGISTER_BYTES = 256

# The word of the instruction, and the narrowest and widest elements that it has.
_LOADS = {"NORM": ("norm", 8, 64), "BRC": ("brc", 8, 32), "US": ("us", 8, 16), "DS": ("ds", 8, 16),
          "UNPK": ("unpack", 8, 32), "UNPK4": ("unpack4", 8, 8), "BLK": ("blk", 8, 64),
          "E2B": ("e2b", 16, 32), "DINTLV": ("", 8, 32)}
_STORES = {"NORM": ("norm", 8, 32), "FIRST_ELEMENT": ("first", 8, 32), "PACK": ("pack", 16, 64),
           "PACK4": ("pack4", 32, 32), "INTLV": ("", 8, 32)}


def _spread(table: dict[str, tuple[str, int, int]], name: str, dtype: DataType) -> tuple[str, str]:
    """The distribution and the suffix. A name such as BRC_B16 has its own width."""
    stem, _, bits = name.partition("_B")
    word, low, high = table[stem]
    return word, f"b{bits}" if bits else width(dtype, low, high)


def _post(advances: Any) -> str:
    return "update" if advances else "normal"


def _by_blocks(mode: Any) -> bool:
    normal = DataCopyMode.NORM
    return expect(mode or normal, DataCopyMode, "data_copy_mode") is not normal


def load_align(src: Any, offset: Any = None, /, *, dtype: DataType | None = None, dist: Any = None,
               data_copy_mode: Any = None, block_stride: Value = 0, repeat_stride: Value = 0,
               post_update: bool = False) -> Result:
    source, post = UbPointer.to(src), _post(post_update)
    name = "NORM" if dist is None else expect(dist, LoadDist, "dist").name
    element = dtype or source.tile.dtype

    def load(dst: Register) -> None:
        if _by_blocks(data_copy_mode):
            return emit("vsldb", dst, source.address(post_update), mask_of(offset), block_stride,
                        repeat_stride, post, type=width(dst.dtype))
        word, suffix = _spread(_LOADS, name, dst.dtype)
        require(word, f"{name} gives two registers")
        emit("vlds", dst, source.address(post_update), source.bytes_of(offset), word, post,
             type=suffix)

    def load_mask(dst: Register) -> None:
        require(name in ("NORM", "US", "DS"), f"a mask cannot be loaded with {name}")
        step = offset.bytes if isinstance(offset, AddressRegister) else \
            source.bytes_of(offset) // size_of(source.tile.dtype)  # a mask's offset counts bytes
        emit("plds", dst, source.address(post_update), step, name.lower(), post)

    def load_pair(even: Register, odd: Register) -> None:
        require(dist is None or name.startswith("DINTLV"), f"{name} gives one register")
        emit("vlds2", even, odd, source.address(post_update), source.bytes_of(offset), post,
             type=_spread(_LOADS, "DINTLV" if dist is None else name, even.dtype)[1])

    return Result([DATA], element, load, not dtype, Result([MASK], element, load_mask, True),
                  Result([DATA, DATA], element, load_pair, not dtype))


def _store_mask(target: UbPointer, mask: Register, offset: Any, name: str, advances: bool) -> None:
    require(name in ("NORM", "PACK"), f"a mask cannot be stored with {name}")
    step = offset.bytes if isinstance(offset, AddressRegister) else \
        index(offset, "the offset") if advances else 0
    emit("psts", mask, target.address(advances), step, name.lower(), _post(advances))


def store_align(dst: Any, src: Any, /, *args: Any, dist: Any = None, data_copy_mode: Any = None,
                block_stride: Value = 0, repeat_stride: Value = 0,
                post_update: bool = False) -> None:
    """`args` are a mask and an offset; for INTLV, a second register and a mask; or by blocks, a
    mask and the two strides."""
    target, post = UbPointer.to(dst), _post(post_update)
    name = "NORM" if dist is None else expect(dist, StoreDist, "dist").name
    first, second, third = [*args, None, None, None][:3]
    has_block_options = any(isinstance(stride, Expr) or stride for stride in
                            (block_stride, repeat_stride)) or data_copy_mode is not None
    if is_mask(src):
        require(not has_block_options, "a mask is stored with no data_copy_mode and no strides")
        return _store_mask(target, src, first, name, bool(post_update and args))
    data = register(src)
    word, suffix = _spread(_STORES, name, data.dtype)
    if not word:
        require(len(args) == 2, f"{name} takes two registers and a mask")
        require(not (has_block_options or post_update),
                f"{name} takes no data_copy_mode, strides or post_update")
        emit("vsts2", data, register(first), target.address(), type=suffix)
    elif _by_blocks(data_copy_mode):
        emit("vsstb", data, target.address(post_update), mask_of(first),
             block_stride if second is None else second, repeat_stride if third is None else third,
             post, type=width(data.dtype))
    else:
        emit("vsts", data, target.address(post_update), mask_of(first), target.bytes_of(second),
             word, post, type=suffix)


def load_unalign_init() -> Register:
    return Register.new("ureg", UNALIGNED)


def load_unalign_pre(ureg: Any, src_ptr: Any, /) -> None:
    emit("vldas", register(ureg, UNALIGNED), UbPointer.to(src_ptr).address())


def _load_unaligned(ureg: Register | None, src: Any, stride: Any) -> Result:
    source, advances = UbPointer.to(src), stride is not None

    def write(dst: Register) -> None:
        held, address = ureg or load_unalign_init(), source.address(advances)
        if ureg is None:
            emit("vldas", held, address)
        emit("vldus", dst, held, address,
             index(stride, "stride") * size_of(dst.dtype) if advances else 0, _post(advances))

    return Result([DATA], source.tile.dtype, write, keeps_type=True)


def load_unalign(ureg: Any, src_ptr: Any, stride: Any = None, /, *,
                 post_update: bool = False) -> Result:
    """It is the stride that makes the pointer advance."""
    return _load_unaligned(register(ureg, UNALIGNED), src_ptr, stride)


def load(src_ptr: Any, stride: Any = None, /, *, post_update: bool = False,
         repeat_stride: Any = None, count: Any = None) -> Result:
    """Like the real one, it reads none of the keywords."""
    return _load_unaligned(None, src_ptr, stride)


def store_unalign(dst_ptr: Any, src: Any, align_reg: Any, stride: Any = None, /, *,
                  post_update: bool = False) -> None:
    address, ureg = UbPointer.to(dst_ptr).address(True), register(align_reg, UNALIGNED)
    if is_mask(src):
        emit("pstu", src, ureg, address, "update", type=width(src.dtype, 16, 32))
    elif stride is None:
        emit("vstur", register(src), ureg, address, "update")
    else:
        emit("vstus", register(src), ureg, address, index(stride, "stride") * size_of(src.dtype),
             _post(post_update))


def store_unalign_post(dst_ptr: Any, align_reg: Any, stride: Any = None, /, *,
                       post_update: bool = False) -> None:
    target, ureg = UbPointer.to(dst_ptr), register(align_reg, UNALIGNED)
    if stride is None:
        emit("vstar", ureg, target.address(True))
    else:
        emit("vstas", ureg, target.address(True), target.bytes_of(stride), _post(post_update))


def store(dst_ptr: Any, src: Any, count: Any = None, *, post_update: bool = False,
          repeat_stride: Any = None) -> None:
    """Like the real one, it always advances the pointer by the count, whatever the keywords."""
    address, ureg = UbPointer.to(dst_ptr).address(True), load_unalign_init()
    size = REGISTER_BYTES if count is None else index(count, "count") * size_of(register(src).dtype)
    emit("vstus", register(src), ureg, address, size, "update")
    emit("vstas", ureg, address, 0, "update")


def gather(src: Any, indices: Any, mask: Any = None, /, *, data_copy_mode: Any = None,
           dtype: DataType | None = None) -> Result:
    at = register(indices)
    if isinstance(src, Register):
        require(register(src).dtype.bits == at.dtype.bits, "indices and data differ in width")
        return Result([DATA], src.dtype,
                      lambda dst: emit("vselr", dst, src, at, type=width(src.dtype)))
    source, lanes = UbPointer.to(src), mask_of(mask)
    element = source.tile.dtype
    if _by_blocks(data_copy_mode):
        return Result([DATA], dtype or element,
                      lambda dst: emit("vgatherb", dst, source.address(), at, lanes))
    return Result([DATA], dtype or element, lambda dst: emit(
        "vgather2", dst, source.address(), at, lanes, type=width(element),
        source_type=f"u{at.dtype.bits}"))


def scatter(base_ptr: Any, src: Any, index: Any, mask: Any, /) -> None:
    emit("vscatter", register(src), UbPointer.to(base_ptr).address(), register(index),
         mask_of(mask), type=width(src.dtype), source_type=f"u{index.dtype.bits}")


def create_addr_reg(*terms: Any, dtype: DataType | None = None) -> AddressRegister:
    require(len(terms) in (2, 4, 6, 8), "vf.create_addr_reg takes 1 to 4 pairs of index and stride")
    total: Value = sum(index(at, "an index") * index(stride, "a stride")
                       for at, stride in zip(terms[::2], terms[1::2]))
    return AddressRegister(total * (size_of(dtype) if dtype else 4))


def mem_bar(mode: MemBarMode = MemBarMode.VST_VLD) -> None:
    emit("mem_bar", expect(mode, MemBarMode, "mode").name.lower())


def clear_spr() -> None:
    emit("sprclr")


OPERATIONS = {operation.__name__: operation for operation in (
    load_align, store_align, load_unalign_init, load_unalign_pre, load_unalign, load, store_unalign,
    store_unalign_post, store, gather, scatter, create_addr_reg, mem_bar, clear_spr)}
OPERATIONS["unalign_reg_for_store"] = load_unalign_init
