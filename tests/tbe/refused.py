"""What the real packages refuse is refused at its line, with both sides named."""
from tbe import dsl, tik, tvm
from tbe.common.utils import para_check, shape_util

a, b = tvm.placeholder((4,), "float16", "a"), tvm.placeholder((4, 1), "float16", "b")
c, m = tvm.placeholder((4,), "float32", "c"), tvm.placeholder((3, 5), "float16", "m")
k = tik.Tik(disable_debug=False)
x = k.Tensor("float16", (256,), tik.scope_gm, "x")
half = k.Tensor("float16", (256,), tik.scope_ubuf, "half")
full = k.Tensor("float32", (256,), tik.scope_ubuf, "full")
with k.new_stmt_scope():
    gone = k.Tensor("float16", (256,), tik.scope_ubuf, "gone")


def unsynced_reduction():
    other = tik.Tik()
    t = other.Tensor("float16", (256,), tik.scope_ubuf, "t")
    with other.new_stmt_scope(disable_sync=True):
        other.vec_reduce_add(128, t, t, t, 1, 8)


def cores_in_cores():
    other = tik.Tik()
    with other.for_range(0, 2, block_num=2), other.for_range(0, 2, block_num=2):
        pass


def too_large():
    other = tik.Tik(disable_debug=False)
    with other.for_range(0, 4, thread_num=2):
        t = other.Tensor("float32", (30000,), tik.scope_ubuf, "t")
        other.vec_dup(64, t, 0, 1, 8)
    other.BuildCCE("large", [], []).tikdb.start_debug({})


for call, words in (
        (lambda: dsl.vadd(a, b), "a (float16[4]) and b (float16[4, 1])"),
        (lambda: a + c, "a (float16[4]) and c (float32[4])"),
        (lambda: dsl.broadcast(a, (4, 3)), "a (float16[4]) cannot be broadcast to [4, 3]"),
        (lambda: dsl.reduce_sum(a, 1), "has no axis 1"),
        (lambda: dsl.reduce_sum(a, None), "has no axis None"),
        (lambda: dsl.matmul(b, m), "b (float16[4, 1]) and m (float16[3, 5])"),
        (lambda: dsl.vadds(a, a), "takes a number"),
        (lambda: dsl.build(dsl.auto_schedule(s := a * a), {"tensor_list": [s]}), "depends on a"),
        (lambda: shape_util.broadcast_shapes([2, 3], [4]), "[2, 3] and [4]"),
        (lambda: para_check.check_dtype("int8", ("float16",), "x"), "x is int8"),
        (lambda: para_check.check_shape_rule((2, 0)), "its size must be 1 to"),
        (lambda: k.vec_add(64, half, half, full, 1, 8, 8, 8), "in UB) and full (float32[256]"),
        (lambda: k.vec_exp(65, full, full, 1, 8, 8), "mask must be 1 to 64, not 65"),
        (lambda: k.vec_exp(64, full, full, 256, 8, 8), "repeat_times must be 0 to 255"),
        (lambda: k.vec_exp(64, x, x, 1, 8, 8), "in UB here, not x"),
        (lambda: k.vexp(64, full, full, 1, 1, 1, 8, 8, mask_mode="count"), "not 'count'"),
        (lambda: k.h_reduce_sum(half[0], half, 1), "in UB) has no axis 1"),
        (lambda: k.Tensor("float16", (128), tik.scope_ubuf, "t"), "such as (128,), not 128"),
        (lambda: k.data_move(x, x, 0, 1, 1, 0, 0), "no path"),
        (lambda: k.data_move(gone, x, 0, 1, 1, 0, 0), "after the block that declares it"),
        (lambda: k.Scalar("float32").set_as(half[0]), "use scalar_conv"),
        (lambda: bool(k.Scalar() > 0), "if_scope"),
        (lambda: k.else_scope().__enter__(), "straight after"),
        (lambda: half[256], "outside half"),
        (lambda: k.BuildCCE("none", [], []), "x (float16[256] in GM) is neither"),
        (unsynced_reduction, "under disable_sync"),
        (cores_in_cores, "inside another"),
        (too_large, "UB is exceeded: t would end at byte 240000 of 196608")):
    try:
        call()
    except RuntimeError as error:
        assert str(error).startswith("tests/tbe/refused.py:") and words in str(error), error
    else:
        raise SystemExit(f"accepted: {words}")
print("done")
