"""Arithmetic, comparisons, reductions and permutations, against NumPy and Python's integers."""
import operator
from fractions import Fraction

import numpy as np

from bench import TYPES, case, coin, lanes, random, run, values

np.seterr(all="ignore")
SIGNED, WIDE = ["s8", "s16", "s32", "s64"], ["s16", "u16", "s32", "u32", "s64", "u64"]
INTEGERS, FLOATS = ["s8", "u8"] + WIDE, ["f16", "f32"]
WIDTHS = ["b8", "b16", "b32", "b64"]


def exactly(function, *arrays):
    """On Python's integers, wrapped to the type."""
    dtype = arrays[0].dtype
    results = [function(*map(int, row)) % 2**(8 * dtype.itemsize) for row in zip(*arrays)]
    return np.array(results, f"u{dtype.itemsize}").view(dtype)


def quotient(a, b):
    return int(Fraction(a, b)) if b else -1


def fused(a, b, c):
    if a.dtype.kind != "f":
        return a * b + c
    return (a.astype(np.longdouble) * b + c).astype(a.dtype)


def precisely(function):
    return lambda a, b, r: function(a.astype(np.float64)).astype(a.dtype)


def literal(scalar):
    return hex(int(np.array(scalar).view(f"u{scalar.itemsize}")))


# name, the form with a scalar, types, result from a, b and the old destination
BINARY = [
    ("vadd", "vadds", INTEGERS + FLOATS, lambda a, b, r: a + b),
    ("vsub", None, INTEGERS + FLOATS, lambda a, b, r: a - b),
    ("vmul", "vmuls", WIDE + FLOATS, lambda a, b, r: a * b),
    ("vmax", "vmaxs", INTEGERS + FLOATS, lambda a, b, r: np.maximum(a, b)),
    ("vmin", "vmins", INTEGERS + FLOATS, lambda a, b, r: np.minimum(a, b)),
    ("vdiv", None, FLOATS, lambda a, b, r: a / b),
    ("vdiv", None, WIDE, lambda a, b, r: exactly(quotient, a, b)),
    ("vmod", None, WIDE,
     lambda a, b, r: exactly(lambda x, y: x - quotient(x, y) * y if y else -1, a, b)),
    ("vand", None, WIDTHS, lambda a, b, r: a & b),
    ("vor", None, WIDTHS, lambda a, b, r: a | b),
    ("vxor", None, WIDTHS, lambda a, b, r: a ^ b),
    ("vprelu", "vlrelu", FLOATS, lambda a, b, r: np.where(a > 0, a, a * b)),
    ("vabsdif", None, ["s64"] + FLOATS, lambda a, b, r: abs(a - b)),
    ("vmula", None, WIDE + FLOATS, fused),
    (None, "vaxpy", ["s64", "u64"] + FLOATS, fused),
    ("vmadd", None, FLOATS, lambda a, b, r: fused(r, a, b)),
]
UNARY = [
    ("vmov", WIDTHS, lambda a, b, r: a),
    ("vnot", WIDTHS, lambda a, b, r: ~a),
    ("vabs", SIGNED + FLOATS, lambda a, b, r: abs(a)),
    ("vneg", SIGNED + FLOATS, lambda a, b, r: -a),
    ("vrelu", ["s32", "s64"] + FLOATS, lambda a, b, r: np.maximum(a, 0)),
    ("vexp", FLOATS, precisely(np.exp)),
    ("vln", FLOATS, precisely(np.log)),
    ("vsqrt", FLOATS, precisely(np.sqrt)),
]


def masked(code, t, function, b=None, ulps=0):
    a, r, m = values(t), values(t), coin(lanes(t))
    b = values(t) if b is None else b
    result = function(a, b, r)
    keep = ", subnormals=keep" if "vexp" in code else ""
    case(code + keep, result, ulps, a=a, b=b, r=r)
    case(f"{code}, %m{keep}", np.where(m, result, 0).astype(a.dtype), ulps, a=a, b=b, r=r, m=m)
    case(f"{code}, %m, merging{keep}", np.where(m, result, r), ulps, a=a, b=b, r=r, m=m)


for name, with_scalar, types, function in BINARY:
    for t in types:
        scalar = values(t)[5]
        if name:
            masked(f"vf_{name}.{t} %r, %a, %b", t, function)
        if with_scalar:
            masked(f"vf_{with_scalar}.{t} %r, %a, {literal(scalar)}", t, function,
                   np.full(lanes(t), scalar))
for name, types, function in UNARY:
    for t in types:
        masked(f"vf_{name}.{t} %r, %a", t, function, ulps=name in ("vexp", "vln"))

for t in INTEGERS:
    n, width = lanes(t), 2048 // lanes(t)
    for name, shift in ("vshl", operator.lshift), ("vshr", operator.rshift):
        def shifted(a, b, r):
            return exactly(shift, a, b)
        masked(f"vf_{name}.{t} %r, %a, %b", t, shifted, (np.arange(n) * 3 % 70).astype(TYPES[t]))
        for places in 3, width, 256:
            a = values(t)
            case(f"vf_{name}s.{t} %r, %a, {places}", exactly(lambda x: shift(x, places), a), a=a)

for t in FLOATS:
    tiny = np.full(lanes(t), np.finfo(TYPES[t]).tiny / 4, TYPES[t])
    case(f"vf_vsqrt.{t} %r, %a", tiny * 0, a=tiny)
    case(f"vf_vsqrt.{t} %r, %a, subnormals=keep", np.sqrt(tiny), a=tiny)
    case(f"vf_vdiv.{t} %r, %a, %b", tiny * 0, a=tiny * 4, b=tiny * 0 + 2)
    halves = (np.arange(lanes(t)) / 4 - 5).astype(TYPES[t])
    for word, function in {"rint": np.rint, "floor": np.floor, "ceil": np.ceil, "trunc": np.trunc,
                           "away": lambda x: np.trunc(x + np.copysign(.5, x))}.items():
        case(f"vf_vtrc.{t} %r, %a, round={word}", (function(halves) + 0).astype(TYPES[t]), a=halves)

big = np.full(128, 60000, np.float16)
case("vf_vadd.f16 %r, %a, %a", big + big, a=big)
case("vf_vadd.f16 %r, %a, %a", np.full(128, 65504, np.float16), ctrl=0, a=big)
for t in "s16", "u16", "s32", "u32":
    a, b, limits = values(t), values(t), np.iinfo(TYPES[t])
    for name in "add", "sub", "mul":
        case(f"vf_v{name}.{t} %r, %a, %b",
             exactly(lambda x, y: min(max(getattr(operator, name)(x, y), limits.min), limits.max),
                     a, b), ctrl=1 << 53, a=a, b=b)

# bf16 is the upper half of f32. These operands and results need no more than its 8 bits.
a, b, r = (random.integers(-9, 10, 128).astype(np.float32) for _ in range(3))
for name, result in {"vadd": a + b, "vsub": a - b, "vmul": a * b, "vmax": np.maximum(a, b),
                     "vmin": np.minimum(a, b), "vmula": a * b + r, "vmadd": r * a + b}.items():
    upper = [(x.view(np.uint32) >> 16).astype(np.uint16) for x in (result, a, b, r)]
    case(f"vf_{name}.bf16 %r, %a, %b", upper[0], a=upper[1], b=upper[2], r=upper[3])
# (17/16)^2 is halfway from 144/128 to 145/128, so the least of terms decides which way it goes.
a = np.full(128, 0x3F88, np.uint16)
case("vf_vmula.bf16 %r, %a, %a", np.tile(np.uint16([0x3F91, 0x3F90]), 64), a=a,
     r=np.tile(np.uint16([0x0080, 0x8080]), 64))

# Every NaN that is computed is the positive quiet one, whichever the host makes.
a, nans = np.tile(np.float32([np.inf, -np.inf]), 32), np.full(64, 0x7FC00000, np.uint32)
case("vf_vmula.f32 %r, %a, %b", nans, a=a, b=np.zeros(64, np.float32), r=a)
case("vf_vcpadd.f32 %r, %a", nans * (np.arange(64) < 32), a=a)

for t in INTEGERS + FLOATS:
    n, a, b = lanes(t), values(t), values(t)
    m, width = coin(n), f"b{2048 // n}"
    b[::3] = a[::3]
    if t in FLOATS:
        a[1], m[1] = np.nan, True
    for word in "eq", "ne", "lt", "le", "gt", "ge":
        relation = getattr(operator, word)
        case(f"vf_vcmp.{t} %p, %a, %b, {word}, %m", relation(a, b) & m, a=a, b=b, m=m)
        case(f"vf_vcmps.{t} %p, %a, {literal(a[6])}, {word}", relation(a, a[6]), a=a)
    case(f"vf_vsel.{width} %r, %a, %r, %m", np.where(m, a, b), a=a, r=b, m=m)
    masked(f"vf_vdups.{t} %r, {literal(b[2])}", t, lambda x, y, r: np.full(n, b[2]))
    masked(f"vf_vdup.{width} %r, %a", t, lambda x, y, r: np.full(n, x[0]))
    case(f"vf_vdup.{width} %r, %b, lane=highest", np.full(n, b[-1]), b=b)
    if t[0] != "u":
        ramp = (np.arange(n) - 7).astype(TYPES[t])
        case(f"vf_vci.{t} %r, -7", ramp)
        case(f"vf_vci.{t} %r, -7, decreasing", ramp[::-1])

for t in "s32", "u32":
    a, b, k, m = values(t), values(t), coin(64), coin(64)
    x, y = a.view(np.uint32).astype(np.int64), b.view(np.uint32).astype(np.int64)
    for name, total, carry in (("vaddc", x + y, x + y >= 2**32), ("vsubc", x - y, x >= y),
                               ("vaddcs", x + y + k, x + y + k >= 2**32),
                               ("vsubcs", x - y - ~k, x >= y + ~k)):
        code = f"vf_{name}.{t} %p, %r, %r, %b, {'%k, ' * name.endswith('s')}%m"
        case(code, (total * m).astype(np.uint32), r=a, b=b, k=k, m=m)
        case(code, carry & m, r=a, b=b, k=k, m=m)
    case(f"vf_vmull.{t} %r, %s, %r, %b", a * b, r=a, b=b)
    case(f"vf_vmull.{t} %a, %r, %a, %b", exactly(lambda p, q: p * q >> 32, a, b), a=a, b=b)


def tree_sum(groups):
    while groups.shape[1] > 1:
        groups = groups[:, ::2] + groups[:, 1::2]
    return groups[:, 0]


def padded(head, dtype):
    count = 256 // np.dtype(dtype).itemsize
    return np.append(head, np.zeros(count, head.dtype))[:count].astype(dtype)


for t in WIDE + FLOATS:
    n, a = lanes(t), values(t)
    m = coin(n) & (np.arange(n) >= n // 8)  # the first block has no active lane
    wide = {"s16": "s32", "u16": "u32"}.get(t, t)
    terms = np.where(m, a, 0).astype(np.float32 if t in FLOATS else TYPES[wide])
    for name, groups in ("vcadd", 1), ("vcgadd", 8 * (n > 32)), ("vcpadd", n // 2 * (t in FLOATS)):
        if groups:
            case(f"vf_{name}.{wide}.{t} %r, %a, %m",
                 padded(tree_sum(terms.reshape(groups, -1)), TYPES[wide]), a=a, m=m)
    limits = (-np.inf, np.inf) if t in FLOATS else (np.iinfo(a.dtype).min, np.iinfo(a.dtype).max)
    for name, neutral in zip(["max", "min"], limits):
        given = np.where(m, a, np.array(neutral, a.dtype))
        result = padded(getattr(np, name)(given, keepdims=True), a.dtype)
        result.view(f"u{a.itemsize}")[1] = np.flatnonzero(m & (a == result[0]))[0]
        case(f"vf_vc{name}.{t} %r, %a, %m", result, a=a, m=m)
        if n > 32:
            case(f"vf_vcg{name}.{t} %r, %a, %m",
                 padded(getattr(np, name)(given.reshape(8, -1), 1), a.dtype), a=a, m=m)

a, r, m = values("u8"), values("u16"), coin(256)
counts = np.bincount(a[m], minlength=256)
for half, word in enumerate(["lower", "higher"]):
    for name, bins in ("dhistv2", counts), ("chistv2", counts.cumsum()):
        case(f"vf_{name} %r, %a, %m, {word}", r + bins[128 * half:][:128].astype(np.uint16),
             a=a, r=r, m=m)

for t in WIDTHS:
    n, a, b, m = lanes(t), values(t), values(t), coin(lanes(t))
    for half, results in enumerate(["%r, %b", "%b, %r"]):
        case(f"vf_vintlv.{t} {results}, %r, %b", np.stack([a, b], 1).reshape(2, n)[half], r=a, b=b)
        case(f"vf_vdintlv.{t} {results}, %r, %b", np.append(a, b)[half::2], r=a, b=b)
        word, bits = ["lower", "higher"][half], 2048 // n
        if bits > 8:
            narrow = f"u{bits // 16}"
            case(f"vf_vpack.b{bits // 2}.{t} %r, %a, {word}",
                 np.roll(padded(a, narrow), half * n), a=a)
            for sign in "su":
                x = values(f"{sign}{bits // 2}")
                case(f"vf_vunpack.{sign}{bits}.{sign}{bits // 2} %r, %a, {word}",
                     x[half * n:][:n].astype(TYPES[f"{sign}{bits}"]), a=x)
    if n > 32:
        case(f"vf_vselr.{t} %r, %a, %b", a[b.astype(np.int64) % n], a=a, b=b)
        case(f"vf_vsqz.{t} %r, %a, %m", padded(a[m], a.dtype), a=a, m=m)
        case(f"vf_vusqz.{t} %r, %m", (m.cumsum() - m).astype(a.dtype), m=m)

for t, part in ("f32", 0), ("f16", 0), ("f16", 1):
    a, b, m = values(t), values(t), coin(lanes(t))
    x, y, active = (v[part::len(v) // 64] for v in (a.astype("f4"), b.astype("f4"), m))
    case(f"vf_vexpdif.f32.{t} %r, %a, %b, %m, {part}",
         np.exp((x - y).astype("f8")).astype("f4") * active, 1, a=a, b=b, m=m)
for part in 0, 1:
    result = np.zeros(128, np.float16)
    result[part::2] = 2050 + 2 * np.arange(64)  # each is a tie, and the larger of its two
    case(f"vf_vmulscvt.f16.f32 %r, %a, 0.5, part={part}", result,
         a=np.float32(4098 + 4 * np.arange(64)))
run()
