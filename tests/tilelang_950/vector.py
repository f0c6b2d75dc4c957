"""Vector blocks, loops and the eager style. Each must be clean and match NumPy."""
import numpy as np
import tilelang
import tilelang.ascend.language as T
from kit import F16, F32, S32, build, close, numbers, same
from tilelang.ascend.language import simd as S

ROWS, COLUMNS = 5, 72
X, ROW = numbers(ROWS, COLUMNS), numbers(COLUMNS)
I, J = np.indices(X.shape)


def block(dtype=F32):
    """Runs the macro in a vector block, with X and ROW in UB."""
    def run(body):
        @T.prim_func
        def main(x: T.Tensor(X.shape, F32), row: T.Tensor(ROW.shape, F32), scale: T.float32,
                 y: T.Tensor(X.shape, dtype)):
            with T.Kernel(1):
                a, b = T.alloc_shared(X.shape, F32), T.alloc_shared(ROW.shape, F32)
                c = T.alloc_shared(X.shape, dtype)
                T.copy(x, a)
                T.copy(row, b)
                with T.SimtVF():
                    body(a, b, c, scale)
                T.copy(c, y)

        return build(main)(X, ROW, 0.75)

    return run


@block()
@T.macro
def broadcasts(a, b, c, scale):
    for i, j in T.Parallel(ROWS, COLUMNS):
        c[i, j] = (a[i, j] - b[j]) * a[i, 3] + b[i] * scale - b[7]


@block()
@T.macro
def functions(a, b, c, scale):
    for i, j in T.Parallel(ROWS, COLUMNS):
        size = T.abs(a[i, j]) + 1
        c[i, j] = T.log(size) + T.rsqrt(size) + T.sigmoid(-a[i, j]) + T.exp2(b[j]) + T.log2(size)


@block(S32)
@T.macro
def integers(a, b, c, scale):
    for i, j in T.Parallel(ROWS, COLUMNS):
        c[i, j] = (T.cast(a[i, j] * scale, S32) << 2) ^ (i * 100 + j % 7)


@block("int64")
@T.macro
def wide_indices(a, b, c, scale):
    for i, j in T.Parallel(ROWS, COLUMNS):
        c[i, j] = i * 100 + j


@block(F16)
@T.macro
def narrowed(a, b, c, scale):
    for i, j in T.Parallel(ROWS, COLUMNS):
        c[i, j] = T.float16(a[i, j] / 3) * T.float16(b[j])


@block()
@T.macro
def conditions(a, b, c, scale):
    for i, j in T.Parallel(ROWS, COLUMNS):
        if a[i, j] > 0 and j != i:
            c[i, j] = a[i, j]
        else:
            c[i, j] = b[j]
        if j + 2 < 40:
            c[i, j] += 10
        if c[i, j] == 12:
            c[i, j] = 0
            c[i, j] -= 7


@block()
@T.macro
def neighbours(a, b, c, scale):
    """Only the tests keep these within `a`, which is the first buffer of UB."""
    for i, j in T.Parallel(ROWS, COLUMNS):
        if j == 0:
            c[i, j] = 50
        else:
            c[i, j] = a[i, j - 1]
        if i > 0 and j >= 2:
            c[i, j] += a[i - 1, j - 2] * j
        c[i, j] -= T.if_then_else(j < 3, b[j], a[i, j - 3])


@block()
@T.macro
def no_terms(a, b, c, scale):
    sums = T.alloc_reducer(ROWS, F32)
    T.fill(sums, 2)
    for i, j in T.Parallel(ROWS, COLUMNS):
        if j < T.cast(scale, S32):
            sums[i] += a[i, j]
    T.finalize_reducer(sums)
    for i, j in T.Parallel(ROWS, COLUMNS):
        c[i, j] = sums[i]


@block()
@T.macro
def strides(a, b, c, scale):
    for i, j in T.Parallel(ROWS, COLUMNS // 2):
        c[i, 2 * j] = a[i, j + 1]
        c[i, 2 * j + 1] = a[i, 2 * j]


@block()
@T.macro
def old_values(a, b, c, scale):
    for i, j in T.Parallel(ROWS, COLUMNS):
        before = a[i, j]
        a[i, j] = 1
        power = T.alloc_var(F32, init=a[i, j])
        for _ in range(3):
            power *= before
        c[i, j] = power


@block()
@T.macro
def reductions(a, b, c, scale):
    squares, peaks = T.alloc_reducer(ROWS, F32), T.alloc_fragment(COLUMNS, F32)
    least = T.alloc_fragment(1, F32)
    T.fill(squares, 2)
    for i, j in T.Parallel(ROWS, COLUMNS):
        squares[i] += a[i, j] * a[i, j]
    T.finalize_reducer(squares)
    T.reduce_max(a, peaks, dim=0)
    T.reduce_min(b, least)
    for i, j in T.Parallel(ROWS, COLUMNS):
        c[i, j] = squares[i] * peaks[j] + least[0]


same(broadcasts, (X - ROW) * X[:, 3:4] + ROW[:ROWS, None] * 0.75 - ROW[7])
SIZE = abs(X) + 1.0
close(functions, np.log(SIZE) + SIZE**-0.5 + 1 / (1 + np.exp(X)) + 2**ROW + np.log2(SIZE))
same(integers, (X * 0.75).astype(S32) << 2 ^ I * 100 + J % 7)
same(wide_indices, I * 100 + J)
same(narrowed, (X / 3).astype(F16) * ROW.astype(F16))
CHOSEN = np.where((X > 0) & (I != J), X, ROW) + 10 * (J < 38)
same(conditions, np.where(CHOSEN == 12, -7, CHOSEN))
same(neighbours, np.where(J == 0, 50, X[I, J - 1]) + (I > 0) * (J >= 2) * X[I - 1, J - 2] * J
     - np.where(J < 3, ROW, X[I, J - 3]))
same(no_terms, np.full(X.shape, 2))
same(strides, np.stack([X[:, 1:37], X[:, ::2]], 2).reshape(X.shape))
same(old_values, X**3)
same(reductions, ((X * X).sum(1, keepdims=True) + 2) * X.max(0) + ROW.min())


@tilelang.jit
def softmax_in_registers(x):
    rows = T.const("rows")
    x: T.Tensor((rows, 128), F32)
    y = T.empty((rows, 128), F16)
    with T.Kernel(1):
        a, b = T.alloc_shared(128, F32), T.alloc_shared(128, F16)
        for row in T.Pipelined(rows, num_stages=2):
            T.copy(x[row, :], a)
            with T.SimdVF():
                peak, parts = T.alloc_var("float32x64"), S.alloc_local(2, F32)
                peak = S.vdup(-100.0, F32)
                for i in T.unroll(2, explicit=True):
                    parts[i] = S.vld(a[64 * i])
                for _ in range(0, 4, 2):
                    peak = S.vmax(peak, S.vmax(parts[0], parts[1]))
                top = S.vdupv(S.vcmax(peak))
                even, odd = [S.vexpdif(part, top) for part in S.vld2(a[0])]
                total = S.vdupv(S.vcadd(S.vadd(even, odd)))
                low = S.vcvt(S.vdiv(even, total), F16, part=0)
                S.vsts(b[0], S.vor(low, S.vcvt(S.vdiv(odd, total), F16, part=1)))
            T.copy(b, y[row, :])
    return y


WIDE = numbers(6, 128)
close(softmax_in_registers(WIDE), np.exp(WIDE) / np.exp(WIDE).sum(1, keepdims=True), 2e-4)


@tilelang.jit
def split_signs(x, limit: T.int32, tile=64):
    """The tiles before the limit, in a while loop. The last is cut short."""
    n = T.const("n")
    x: T.Tensor((n,), x.dtype)
    above, below = T.empty((n,), x.dtype), T.empty((n,), x.dtype)
    with T.Kernel(1):
        a, b = T.alloc_shared(tile, x.dtype), T.alloc_shared(tile, x.dtype)
        at = T.alloc_var(S32)
        while True:
            if at >= limit:
                break
            T.copy(x[at], a)
            with T.SimdVF():
                for i in T.Parallel(tile):
                    b[i] = T.min(a[i], 0)
                    a[i] = T.max(a[i], 0)
            T.copy(a, above[at])
            T.copy(b, below[at])
            at += tile
    return above, below


for LONG in (numbers(150), numbers(77, dtype=F16)):
    same(split_signs(LONG, len(LONG)), (np.maximum(LONG, 0), np.minimum(LONG, 0)))


@tilelang.jit
def visits(x, down, across):
    """Each tile records the turn and the block that it falls to."""
    with T.Kernel(3) as block:
        t, turn = T.alloc_shared(8, S32), T.alloc_var(S32)
        for i, j in T.Persistent([down, across], 3, block, group_size=2):
            with T.SimdVF():
                T.fill(t, turn * 3 + block)
            T.copy(t, x[i, j, :])
            turn += 1


ORDER = np.zeros((3, 4, 8), S32)
visits(ORDER, 3, 4)
same(ORDER[..., 0], [[0, 1, 6, 7], [2, 3, 8, 9], [4, 5, 10, 11]])


@tilelang.jit
def padded(x):
    y = T.empty((3, 16), F32)
    with T.Kernel(1):
        t = T.alloc_shared((3, 16), F32)
        T.copy(x, t[:, :13], pad_value=-9.0)
        T.copy(t, y)
    return y


same(padded(X[:3, :13].copy()), np.pad(X[:3, :13], ((0, 0), (0, 3)), constant_values=-9))


@tilelang.jit
def filled_once(x):
    """What a short copy leaves in the buffer outlasts the pipelining."""
    y = T.empty((ROWS, 80), F32)
    with T.Kernel(1):
        t = T.alloc_shared(80, F32)
        T.annotate_buffer_versions({t: 3})
        with T.SimdVF():
            T.fill(t, 9)
        for row in T.Pipelined(ROWS, num_stages=3):
            T.copy(x[row, :], t)
            T.copy(t, y[row, :])
    return y


same(filled_once(X), np.pad(X, ((0, 0), (0, 8)), constant_values=9))


@tilelang.jit
def left_early(y):
    """A loop inside one that is unrolled can be left."""
    y: T.Tensor((2,), S32)
    with T.Kernel(1):
        for i in T.unroll(2, explicit=True):
            for j in T.serial(8):
                if j > i + 2:
                    break
                y[i] = j


last = np.zeros(2, np.int32)
left_early(last)
assert last.tolist() == [2, 3]


@tilelang.jit
def divided(y, lanes, n):
    y: T.Tensor((6, 8), S32)
    lanes: T.Tensor((2, 8), S32)
    n: T.int32
    with T.Kernel(1):
        c = T.alloc_shared((2, 8), S32)
        for i in T.serial(8):
            y[0, i] = (i - 1) % 3
            y[1, i] = (i - 7) // 2
            y[2, i] = (i - 4) % n
            y[3, i] = (i - 4) // n
            y[4, i] = T.truncdiv(i - 4, n)
            y[5, i] = T.truncmod(i - 4, n)
        with T.SimtVF():
            for j in T.Parallel(8):
                c[0, j] = (j - 1) % 3
                c[1, j] = (j - 7) // 2
        T.copy(c, lanes)


for n in 3, -3:
    i, scalars, lanes = np.arange(8), np.zeros((6, 8), np.int32), np.zeros((2, 8), np.int32)
    divided(scalars, lanes, n)
    same(scalars, [(i - 1) % 3, (i - 7) // 2, (i - 4) % n, (i - 4) // n, np.trunc((i - 4) / n),
                   np.fmod(i - 4, n)])
    same(lanes, scalars[:2])


@tilelang.jit
def divided_widely(y, a, b):
    y: T.Tensor((2,), T.int64)
    a: T.int64
    b: T.int64
    with T.Kernel(1):
        y[0] = a // b
        y[1] = a % b


for a, b in (5, 2**32), (-5, 10**10), (-2**60 - 1, 3), (2**60 + 1, -7):
    pair = np.zeros(2, np.int64)
    divided_widely(pair, a, b)
    assert tuple(pair) == divmod(a, b)
print("done")
