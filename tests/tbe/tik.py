"""TIK's calls against NumPy."""
import numpy as np
from tbe import tik

random = np.random.default_rng(0)


class Kernel(tik.Tik):
    """Whole numbers go in, so that most results are exact."""

    def __init__(self):
        super().__init__(disable_debug=False)
        self.feed, self.ins, self.outs, self.stores = {}, [], [], []

    def given(self, shape, dtype="float32", scope=tik.scope_ubuf, low=-4, high=5):
        name = f"in{len(self.ins)}"
        values = self.feed[name] = random.integers(low, high, shape).astype(dtype)
        self.ins.append(self.Tensor(dtype, shape, tik.scope_gm, name))
        if scope == tik.scope_gm:
            return self.ins[-1], values
        tensor = self.Tensor(dtype, shape, scope, f"{name}_local")
        self.data_move(tensor, self.ins[-1], 0, 1, values.nbytes // 32, 0, 0)
        return tensor, values

    def output(self, wanted, dtype="float32", **options):
        tensor = self.Tensor(dtype, wanted.shape, tik.scope_gm, f"out{len(self.outs)}", **options)
        self.outs.append((tensor, wanted))
        return tensor

    def expect(self, tensor, wanted):
        blocks = wanted.size * np.dtype(tensor.dtype).itemsize // 32
        self.data_move(self.output(wanted, tensor.dtype), tensor, 0, 1, blocks, 0, 0)

    def check(self, flowtable=None):
        self.BuildCCE("test", self.ins, [tensor for tensor, _ in self.outs], flowtable=flowtable)
        for got, (tensor, wanted) in zip(self.tikdb.start_debug(self.feed), self.outs):
            np.testing.assert_allclose(got, wanted, 1e-6, err_msg=tensor.name)


def masks_and_strides():
    k = Kernel()
    (a, x), (b, y), (c, z) = (k.given((4, 128), "float16") for _ in range(3))
    z, lanes = z.copy(), k.Scalar("int32", init_value=70)
    k.vec_add(lanes, c, a, b[1, 0], 2, 16, 8, 0)
    z[::2, :70] = x[:2, :70] + y[1, :70]
    k.vmuls([1, 6], c[1, 0], a, k.Scalar("float16", init_value=b[3]), 1, 1, 2, 8, 8)
    z[1, [1, 2, 64]] = x.ravel()[[1, 2, 128]] * y[0, 3]
    k.vector_dup(100, c[3, 0], 2.5, 1, 1, 8, mask_mode="counter")
    z[3, :100] = 2.5
    k.expect(c, z)
    whole = k.Tensor("int32", (2, 64), tik.scope_ubuf, "whole")
    k.vec_muls(128, a, a, 0.5, 1, 8, 8)
    k.vec_conv(64, "floor", whole, a, 2, 8, 4)
    k.expect(whole, np.floor(x[0] / 2))
    k.check()


def selections():
    for mode in range(3):
        k = Kernel()
        (a, x), (b, y) = k.given((2, 64)), k.given((2, 64))
        bits = k.Tensor("uint64", (4,), tik.scope_ubuf, "bits")
        k.vec_cmpv_lt(bits, a, b, 2, 8, 8)
        k.vec_sel(64, mode, a, bits, a, 9 if mode == 1 else b, 2, 8, 8, 8)
        k.expect(a, np.where((x < y) if mode else (x < y)[0], x, 9 if mode == 1 else y))
        k.check()


def reductions():
    k = Kernel()
    (a, x), (d, z) = k.given((300, 64), high=900), k.given((8,))
    work, z = k.Tensor("float32", (608,), tik.scope_ubuf, "work"), z.copy()
    k.vec_reduce_add(50, d, a, work, 300, 8)
    k.vec_reduce_min(50, d[1], a, work, 300, 8)
    k.vec_reduce_max(64, d[2], a, work, 300, 8, cal_index=True)
    k.vcadd(64, d[4], a, 2, 1, 1, 8)
    z[:6] = x[:, :50].sum(), x[:, :50].min(), x.max(), 0, *x[:2].sum(1)
    z.view("uint32")[3] = x.argmax()
    k.expect(d, z)
    k.check()


def control():
    k = Kernel()
    (a, x), (d, _) = k.given((16,), "int32"), k.given((16,), "int32")
    limit, k.feed["limit"] = k.InputScalar("int32", "limit"), 1
    totals = k.ScalarArray("int32", 2, init_value=0)
    with k.for_range(0, 16) as i:
        value = k.Scalar("int32", init_value=a[i])
        totals[i % 2].set_as(totals[i % 2] + value)
        with k.if_scope(value > limit):
            value.set_as(0)
        with k.elif_scope(tik.any(value == 0, tik.all(value < -1, i < 8))):
            value.set_as(totals[0] * 2)
        with k.else_scope():
            value.set_as(i / 3)
        d[i] = value
    i, evens = np.arange(16), np.cumsum(x * (np.arange(16) % 2 == 0))
    k.expect(d, np.select([x > 1, (x == 0) | (x < -1) & (i < 8)], [0, evens * 2], i // 3))
    k.check([limit])


def typed_expressions():
    k = Kernel()
    (a, x), (d, _) = k.given((8,), "int32"), k.given((8,), "int32")
    with k.for_range(0, 8) as i:
        wide = k.Scalar("int32", init_value=a[i]) + i * 50
        d[i] = tik.Expr(wide, "int8") + tik.Expr(2.75, "int32")
    k.expect(d, (x + np.arange(8) * 50).astype(np.int8).astype(np.int32) + 2)
    k.check()


def jumps():
    k = Kernel()
    d, z = k.given((16,), "int32")
    with k.for_range(0, 16, thread_num=2) as i:
        with k.if_scope(i % 4 == 0):
            k.tik_continue()
        with k.if_scope(i == 11):
            k.tik_break()
        d[i] = 99
    k.expect(d, np.where((np.arange(16) % 4 > 0) & (np.arange(16) < 11), 99, z))
    k.check()


def cores():
    """Seven rows on three cores are summed atomically, and then read back by one."""
    k = Kernel()
    a, x = k.given((7, 13), scope=tik.scope_gm)
    total = k.output(x.sum(0), is_atomic_add=True)
    doubled = k.output(2 * x.sum(0))
    two = k.Tensor("float32", (8,), tik.scope_gm, "two", init_value=2)
    meeting = k.Tensor("int64", (12,), tik.scope_gm, "meeting", is_workspace=True)
    with k.for_range(0, 7, block_num=3, thread_num=2) as row:
        part = k.Tensor("float32", (16,), tik.scope_ubuf, "part")
        k.data_move_pad(part, a[row, 0], 1, 52, 0, 0, right_padding=3, padding_value=0)
        k.set_atomic_add(1)
        k.data_move_pad(total, part, 1, 52, 0, 0)
        k.set_atomic_add(0)
    k.block_barrier(meeting)
    with k.for_range(0, 1, block_num=3):
        part = k.Tensor("float32", (16,), tik.scope_ubuf, "part")
        k.data_move_pad(part, total, 1, 52, 0, 0)
        k.vec_muls(13, part, part, k.Scalar("float32", init_value=two[5]), 1, 8, 8)
        k.data_move_pad(doubled, part, 1, 52, 0, 0)
    k.check()


def transposes():
    k = Kernel()
    (a, x), (d, _), (e, _) = (k.given((32, 16), "float16") for _ in range(3))
    k.vec_trans_scatter(False, False, [d[32 * i] for i in range(16)], [a[i, 0] for i in range(16)],
                        2, 1, 16)
    k.expect(d, x.T)
    k.vec_trans(e, a, 2, 1, 1)
    k.expect(e, x.reshape(2, 16, 16).swapaxes(1, 2))
    k.check()


def whole_tensors():
    k = Kernel()
    (a, x), (d, z) = k.given((8, 13), scope=tik.scope_gm), k.given((8, 13))
    z, sums = z.copy(), k.Tensor("float32", (8,), tik.scope_ubuf, "sums")
    k.h_data_move(d[1:4, 2:9], a[5:8, 0:7])
    z[1:4, 2:9] = x[5:8, 0:7]
    with k.for_range(0, 2) as i:
        k.h_mul(d[i + 5, :], d[i, :], 3)
    z[5:7] = z[:2] * 3
    k.h_abs(d, d)
    k.h_reduce_sum(sums, d, axis=1)
    k.expect(d, abs(z))
    k.expect(sums, abs(z).sum(1))
    k.check()


def products():
    for dtype, wide, k0 in (("float16", "float32", 16), ("int8", "int32", 32)):
        k, (m, terms, n) = Kernel(), (30, 608, 96)
        a, x = k.given((terms // k0, 32, k0), dtype, tik.scope_cbuf)
        b, y = k.given((terms // k0, n, k0), dtype, tik.scope_cbuf)
        bias, v = k.given((n,), wide, tik.scope_cbuf)
        c = k.Tensor(wide, (n // 16, 32, 16), tik.scope_cbuf_out, "c")
        k.matmul(c, a, b, m, terms, n, bias=bias)
        k.matmul(c, a, b, m, terms, n, init_l1out=False)
        z = 2 * np.einsum("kmc,knc->mn", x[:, :m].astype(float), y.astype(float)) + v
        z = z.reshape(m, n // 16, 16).swapaxes(0, 1)
        k.fixpipe(k.output(np.maximum(z, 0), wide), c, n // 16, 2 * m, 0, 0, {"relu": True})
        mode, scale = ("fp322fp16", None) if k0 == 16 else ("int322fp16", 0.5)
        narrow = k.output((z * (scale or 1)).astype("float16"), "float16")
        k.fixpipe(narrow, c, n // 16, 2 * m, 0, 0,
                  {"quantize_params": {"mode": mode, "mode_param": scale}})
        k.check()


def convolution():
    k = Kernel()
    image, x = k.given((2, 7, 9, 16), "float16", tik.scope_cbuf)
    weights, w = k.given((2, 3, 2, 32, 16), "float16", tik.scope_cbuf)
    c = k.Tensor("float32", (2, 48, 16), tik.scope_cbuf_out, "c")
    with k.for_range(0, 8, thread_num=4), k.for_range(0, 2, thread_num=2):  # which share L0
        k.conv2d(c, image, weights, x.shape, w.shape, [2, 1], [1, 0, 2, 1], [1, 2], pad_value=1)
    padded = np.pad(x.astype(float), [(0, 0), (2, 1), (1, 0), (0, 0)], constant_values=1)
    z = sum(np.einsum("phwc,poc->hwo", padded[:, i:i + 7:2, 2 * j:2 * j + 8], w[:, i, j])
            for i in range(3) for j in range(2))
    k.fixpipe(k.output(z.reshape(32, 2, 16).swapaxes(0, 1)), c, 2, 64, 0, 0)
    k.check()


def scopes():
    """The tensors would not fit side by side."""
    k = Kernel()
    a, x = k.given((3, 8), scope=tik.scope_gm)
    outputs = k.output(x), k.output(x)
    with k.for_range(0, 3) as row:
        for output in outputs:
            with k.new_stmt_scope():
                large = k.Tensor("float32", (40000,), tik.scope_ubuf, "large")
                k.data_move(large[row * 8], a[row, 0], 0, 1, 1, 0, 0)
                k.data_move(output[row, 0], large[row * 8], 0, 1, 1, 0, 0)
    k.tikdb.debug_print("row is not None, 'all', k.Scalar(init_value=41) + 1")
    k.check()


def first_values():
    """Each tensor keeps its own, whatever it is called."""
    k = Kernel()
    for value, name in enumerate(("same", "same", "no-identifier"), 1):
        constant = k.Tensor("int32", (8,), tik.scope_gm, name, init_value=value)
        local = k.Tensor("int32", (8,), tik.scope_ubuf, "local")
        k.data_move(local, constant, 0, 1, 1, 0, 0)
        k.expect(local, np.full(8, value))
    k.output(np.full(8, 7), "int32", init_value=7)
    k.output(np.zeros(16), "bfloat16", is_atomic_add=True)
    k.check()


for case in (masks_and_strides, selections, reductions, control, typed_expressions, jumps, cores,
             transposes, whole_tensors, products, convolution, scopes, first_values):
    case()
print("done")
