/* The part of others.asc that only the 950 has. */

constexpr int odd = 301;

// clang-format off
constexpr QuantizeConfig token_floor = {QuantizePolicy::PER_TOKEN, true, RoundMode::CAST_FLOOR};
constexpr QuantizeConfig by_columns = {QuantizePolicy::PER_GROUP, false};
constexpr AntiQuantizeConfig back_by_columns = {AntiQuantizePolicy::PER_GROUP, false};
constexpr DequantizeConfig by_rows = {DequantizePolicy::PER_GROUP, false, 0};
constexpr AscendQuantConfig old_config = {true, 1, RoundMode::CAST_CEIL};
constexpr AscendQuantPolicy old_policy = AscendQuantPolicy::PER_TOKEN;
constexpr AscendAntiQuantConfig transposed = {true, true};
constexpr AscendAntiQuantPolicy old_token = AscendAntiQuantPolicy::PER_TOKEN;

KERNEL(quantize_token, Quantize<token_floor>(DST(int8_t, size), A(bf16, size), B(float, m), 1.0f, {m, n}))
KERNEL(quantize_old, AscendQuant<int8_t, bf16, float, false, old_config, old_policy>(DST(int8_t, size), A(bf16, size), t.tmp, B(float, m), 1.0f, {m, n, size}))
KERNEL(dequantize_rows, Dequantize<by_rows>(DST(half, size), A(int32_t, size), B(float, 48), 0, {60, 32, 32}))
KERNEL(antiquantize_old, AscendAntiQuant<float, int8_t, float, transposed, old_token>(DST(float, size), A(int8_t, size), B(float, n), B(float, n), {m, n, size}))
constexpr AntiQuantizeConfig by_channel = {AntiQuantizePolicy::PER_CHANNEL, true};
KERNEL(rounded_once, AntiQuantize<by_channel>(DST(half, size), A(int8_t, size), B(half, n), B(half, n), {m, n}))

/* There and back, by way of the third source. */
#define ROUND_TRIP(name, Q) \
    KERNEL(name, Quantize<by_columns>(C(Q, size), A(half, size), B(half, 60), 0, {m, n, 32}); \
           AntiQuantize<back_by_columns>(DST(half, size), C(Q, size), B(half, 60), 0, t.tmp, {m, n, 32}))
ROUND_TRIP(through_e4m3, fp8_e4m3fn_t)
ROUND_TRIP(through_hif8, hifloat8_t)
KERNEL(to_e2m1, Quantize<by_columns>(DST(fp4x2_e2m1_t, 1280), A(half, 1280), B(half, 40), 0, {m, 64, 32}))
KERNEL(from_e2m1, AscendAntiQuant<fp4x2_e2m1_t, half, true>(DST(half, 1280), A(fp4x2_e2m1_t, 1280), B(fp8_e8m0_t, 40), 64))
// clang-format on

static void policies()
{
    Trial trial;
    trial.fill<bf16>(1, small), trial.fill<float>(2, factor);
    RUN(quantize_token, 0);
    trial.expect<int8_t>("per token", size,
                         [](int i) { return floor(small(i) * factor(i / n) + 1); });
    RUN(quantize_old, 0);
    trial.expect<int8_t>("older form", size,
                         [](int i) { return ceil(small(i) * factor(i / n) + 1); });
    trial.fill<int32_t>(1, small);
    RUN(dequantize_rows, 0);
    trial.expect<half>("groups of rows", size,
                       [](int i) { return small(i) * factor(i / 1024 * 32 + i % 32); });
    trial.fill<int8_t>(1, small);
    RUN(antiquantize_old, 0);
    trial.expect<float>("tokens as columns", size,
                        [](int i) { return (small(i) + factor(i % n)) * factor(i % n); });

    half *fraction = trial.fill<half>(2, scattered);
    RUN(rounded_once, 0);
    trial.expect<half>("computed in float", size, [&](int i) {
        return half((small(i) + float(fraction[i % n])) * float(fraction[i % n]));
    });

    auto twice_scaled = [](int i) { return small(i) * (i / 32 % 2 ? 4 : 1); };
    trial.fill<half>(1, small), trial.fill<half>(2, [](int i) { return 1 + i % 2; });
    RUN(through_e4m3, 0);
    trial.expect<half>("e4m3", size, twice_scaled);
    RUN(through_hif8, 0);
    trial.expect<half>("hif8", size, twice_scaled);

    static const double e2m1[] = {0, 0.5, 1, 1.5, 2, 3, 4, 6};
    auto code = [](int i) { return 1 + i % 7; };
    auto pair = [&](int i) { return code(2 * i) | code(2 * i + 1) << 4; };
    trial.fill<half>(1, [&](int i) { return e2m1[code(i)] / (1 + i / 32 % 2); });
    RUN(to_e2m1, 0);
    trial.expect<uint8_t>("to e2m1", 640, pair);
    trial.fill<uint8_t>(1, pair), trial.fill<uint8_t>(2, [](int i) { return 127 + i % 5; });
    RUN(from_e2m1, 0);
    trial.expect<half>("from e2m1", 1280, [&](int i) { return e2m1[code(i)] * (1 << i / 32 % 5); });
}

constexpr LogicalOrsConfig scalar_first = {false, 0};
enum Logic { AND, XOR, NOT, ANDS, ORS, WHERE, CLAMP };

template <typename T> __global__ __vector__ void logic(GM_ADDR data, Logic which)
{
    around(data, 0, [&](const Tensors &t) {
        LocalTensor<bool> truth = DST(bool, odd);
        LocalTensor<T> a = A(T, odd), b = B(T, odd);
        switch (which) {
        case AND:
            return LogicalAnd(truth, a, b, odd);
        case XOR:
            return LogicalXor(truth, a, b, odd);
        case NOT:
            return LogicalNot(truth, a, odd);
        case ANDS:
            return LogicalAnds(truth, a, T(2), odd);
        case ORS:
            return LogicalOrs<scalar_first>(truth, b, a, odd);
        case WHERE:
            return Where(DST(T, odd), a, T(9), C(bool, odd), odd);
        case CLAMP:
            return Clamp(DST(T, odd), a, b, T(1), odd);
        }
    });
}

template <typename T> static void truths()
{
    Trial trial;
    auto run = [&](Logic which) {
        trial.run([&](uint8_t *gm) { logic<T><<<1, nullptr, nullptr>>>(gm, which); });
    };
    trial.fill<T>(1, small), trial.fill<T>(2, [](int i) { return i % 3; });
    trial.fill<bool>(3, [](int i) { return i % 5 < 2; });
    run(AND), trial.expect<bool>("LogicalAnd", odd, [](int i) { return small(i) && i % 3; });
    run(XOR), trial.expect<bool>("LogicalXor", odd, [](int i) { return !small(i) != !(i % 3); });
    run(NOT), trial.expect<bool>("LogicalNot", odd, [](int i) { return !small(i); });
    run(ANDS), trial.expect<bool>("LogicalAnds", odd, [](int i) { return small(i) != 0; });
    run(ORS), trial.expect<bool>("LogicalOrs", odd, [](int i) { return small(i) != 0; });
    run(WHERE), trial.expect<T>("Where", odd, [](int i) { return i % 5 < 2 ? small(i) : 9; });
    run(CLAMP), trial.expect<T>("Clamp", odd, [](int i) { return fmin(fmax(small(i), i % 3), 1); });
}

constexpr FmodConfig exactly = {FmodAlgo::ITERATION_COMPENSATION};
KERNEL(exact_fmod, Fmod<float, false, exactly>(DST(float, odd), A(float, odd), B(float, odd)))
KERNEL(byte_power, Power(DST(uint8_t, odd), A(uint8_t, odd), uint8_t(3)))
KERNEL(wide_sign, Sign(DST(int64_t, odd), A(int64_t, odd)))
KERNEL(wide_bits, BitwiseNot(C(int64_t, odd), A(int64_t, odd), odd);
       BitwiseXor(DST(int64_t, odd), C(int64_t, odd), B(int64_t, odd), odd))
KERNEL(finite_bf16, IsFinite(DST(bf16, odd), A(bf16, odd), odd))

static void other_types()
{
    Trial trial;
    float *x =
        trial.fill<float>(1, [](int i) { return (i % 2 ? -1 : 1) * pow(1e37, scattered(i)); });
    float *y = trial.fill<float>(2, [](int i) { return pow(1e30, 2 * scattered(3 * i + 7) - 1); });
    RUN(exact_fmod, 0);
    trial.expect<float>("exact Fmod", odd, [&](int i) { return fmodf(x[i], y[i]); });
    trial.fill<uint8_t>(1, [](int i) { return i; });
    RUN(byte_power, 0);
    trial.expect<uint8_t>("Power", odd, [](int i) { return uint8_t(i * i * i); });
    auto wide = [](int i) { return small(i) * (int64_t(1) << 40); };
    trial.fill<int64_t>(1, wide), trial.fill<int64_t>(2, small);
    RUN(wide_sign, 0);
    trial.expect<int64_t>("Sign", odd, [](int i) { return (small(i) > 0) - (small(i) < 0); });
    RUN(wide_bits, 0);
    trial.expect<int64_t>("Bitwise", odd, [&](int i) { return ~wide(i) ^ small(i); });
    trial.fill<bf16>(1, [](int i) { return i % 3 ? 1e38 : i % 2 ? NAN : -INFINITY; });
    RUN(finite_bf16, 0);
    trial.expect<bf16>("IsFinite", odd, [](int i) { return i % 3 != 0; });
}

static uint32_t philox(int rounds, uint64_t key, unsigned __int128 counter, int word)
{
    uint32_t x[4], k[2] = {uint32_t(key), uint32_t(key >> 32)};
    memcpy(x, &counter, sizeof x);
    for (int i = 0; i < rounds; i++, k[0] += 0x9e3779b9, k[1] += 0xbb67ae85) {
        uint64_t a = x[0] * 0xd2511f53ull, b = x[2] * 0xcd9e8d57ull;
        uint32_t y[4] = {uint32_t(b >> 32) ^ x[1] ^ k[0], uint32_t(b),
                         uint32_t(a >> 32) ^ x[3] ^ k[1], uint32_t(a)};
        memcpy(x, y, sizeof x);
    }
    return x[word];
}

KERNEL(random_words, PhiloxRandom<10>(DST(uint32_t, odd), {5, 6}, {~0u - 9, ~0u, 0, 0}, odd))
KERNEL(random_rows, PhiloxRandom(DST(float, 60), {5, 6}, {3, 0, 0, 0}, {40, 5, 12}))

static void random_numbers()
{
    Trial trial;
    const uint64_t key = 6ull << 32 | 5;
    RUN(random_words, 0);
    trial.expect<uint32_t>("Philox", odd, [&](int i) {
        return philox(10, key, (unsigned __int128)(~0ull - 9) + i / 4, i % 4);
    });
    RUN(random_rows, 0);
    trial.expect<float>("Philox rows", 60, [&](int i) {
        return (philox(7, key, 3 + i / 12 * 10 + i % 12 / 4, i % 4) & 0x7fffff) * 0x1p-23;
    });
}

static void only_on_950()
{
    policies();
    truths<int8_t>(), truths<bf16>(), truths<float>(), truths<int64_t>();
    other_types();
    random_numbers();
}
