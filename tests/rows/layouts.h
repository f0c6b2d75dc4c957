/* The calls that repeat, pad, reorder or choose elements. */
#include "bench.h"

template <typename T, int Rank> CALL(Repeat, BroadCast<T, Rank, 1>);

template <typename T, int Rank = 2> void broadcast(Sizes to, Sizes from)
{
    Bench b("Broadcast", to.at[0], to.at[1]);
    ge::Shape dst_shape = shape_of({to.at, to.at + Rank}),
              src_shape = shape_of({from.at, from.at + Rank});
    auto src = b.input<T>(src_shape.GetShapeSize()), dst = b.result<T>(dst_shape.GetShapeSize());
    auto x = b.values(src);
    Range r;
    GetBroadCastMaxMinTmpSize(platform(), src_shape, dst_shape, sizeof(T), false, r.most, r.least);
    b.run<Repeat<T, Rank>>(dst, src, to, from, b.scratch(r.bytes()));
    b.expect("dst", dst, [&](int i) {
        int index = 0;
        for (int axis = Rank - 1, step = 1; axis >= 0; i /= to.at[axis], step *= from.at[axis--])
            index += i % to.at[axis] % from.at[axis] * step;
        return x[index];
    });
}

struct RepeatInPlace {
    static constexpr bool uses_scalar_unit = false;

    __aicore__ static void run(const LocalTensor<float> &data, const uint32_t *to,
                               const uint32_t *from)
    {
        Broadcast<float, 2, 0>(data, data, to, from);
    }
};

inline void broadcast_in_place()
{
    Bench b("Broadcast in place", 5, 24);
    auto data = b.input<float>(5 * 24);
    auto x = b.values(data);
    b.run<RepeatInPlace>(data, Sizes{{5, 24}}, Sizes{{1, 24}});
    b.expect("data", data, [&](int i) { return x[i % 24]; });
}

template <typename T> void broadcasts()
{
    broadcast<T>({37, 160}, {37, 1});
    broadcast<T>({3, 32}, {3, 1});
    broadcast<T>({3, 5}, {3, 1});
    broadcast<T>({37, 150}, {37, 1});
    broadcast<T>({37, 160}, {1, 160});
    broadcast<T>({7, 9}, {1, 1});
    broadcast<T>({7, 9}, {7, 9});
}

GENERAL_CALL(Numbers, true, ArithProgression);

template <typename T> void arange(int count)
{
    Bench b("Arange", 1, count);
    auto dst = b.result<T>(count);
    b.run<Numbers>(dst, T(-7), T(3), count);
    b.expect("dst", dst, [](int i) { return 3 * i - 7; });
}

CALL(Padding, Pad);
CALL(Unpadding, UnPad);

template <typename T> void pad(int rows, int width, int used, uint16_t left)
{
    int wide = padded(width, sizeof(T));
    uint16_t right = wide - used - left;
    Bench b("Pad", rows, width);
    auto src = b.input<T>(rows * width), dst = b.result<T>(rows * wide),
         cut = b.result<T>(rows * (wide - right));
    auto x = b.values(src);
    auto value = [&](int row, int column) {
        return column >= left && column < left + used ? x[row * width + column - left] : 99;
    };
    Range r;
    PadTiling tiling;
    GetPadMaxMinTmpSize(shape_of({rows, width}), sizeof(T), r.most, r.least);
    PadTilingFunc(shape_of({rows, width}), shape_of({rows, used}), r.least, sizeof(T), tiling);
    b.run<Padding>(dst, src, PadParams(left, right, 99), b.scratch(r.least), tiling);
    b.expect("dst", dst, [&](int i) { return value(i / wide, i % wide); });
    UnPadTiling back;
    UnPadTilingFunc(shape_of({rows, wide}), 0, sizeof(T), back);
    b.run<Unpadding>(cut, dst, UnPadParams(0, right), back);
    b.expect("UnPad", cut, [&](int i) { return value(i / (wide - right), i % (wide - right)); });
}

CALL(Turn, ConfusionTranspose);

/* The place of element (b, n, s, h) in each documented layout, by the types that read or write it.
 */
template <typename T> void heads(int type, int width)
{
    constexpr int B = 2, N = 3, S = 32;
    int wide = padded(width, 2), all = padded(N * width, 2);
    auto place = [&](bool is_dst, int b, int n, int s, int h) {
        int joined = n * width + h;
        if (is_dst ? type == 3 : type <= 2 || type >= 5)
            return (((b * N + n) * wide / 16 + h / 16) * S + s) * 16 + h % 16;
        if (!is_dst || type == 6)
            return ((b * all / 16 + joined / 16) * S + s) * 16 + joined % 16;
        return type == 1   ? ((b * S + s) * N + n) * wide + h
               : type == 2 ? (((b * S + s) * wide / 16 + h / 16) * N + n) * 16 + h % 16
               : type == 4 ? ((b * N + n) * S + s) * wide + h
                           : (b * S + s) * all + joined;
    };
    Bench b("Transpose", type, width);
    auto src = b.input<T>(B * S * N * wide),
         dst = b.result<T>(B * S * (type >= 5 ? all : N * wide));
    std::vector<double> x = b.values(src), wanted(dst.count, 0);
    for (int i = 0; i < B * N * S * width; i++) {
        int h = i % width, s = i / width % S, n = i / width / S % N, batch = i / width / S / N;
        wanted[place(true, batch, n, s, h)] = x[place(false, batch, n, s, h)];
    }
    Range r;
    ConfusionTransposeTiling tiling;
    GetTransposeMaxMinTmpSize(shape_of({B, N, S, width}), sizeof(T), type, r.most, r.least);
    GetTransposeTilingInfo(shape_of({B, N, S, width}), r.bytes(), sizeof(T), type, tiling);
    b.run<Turn>(dst, src, b.scratch(r.bytes()), TransposeType(type), tiling);
    b.expect("dst", dst, [&](int i) { return wanted[i]; });
}

/* Axis i of the result is axis from[i] of the source. */
template <typename T> void axes(int type, std::vector<int64_t> sizes, Sizes from)
{
    Bench b("Transpose", type, sizes[0]);
    auto src = b.input<T>(shape_of(sizes).GetShapeSize()), dst = b.result<T>(src.count);
    auto x = b.values(src);
    ConfusionTransposeTiling tiling;
    GetTransposeTilingInfo(shape_of(sizes), 0, sizeof(T), type, tiling);
    b.run<Turn>(dst, src, b.scratch(0), TransposeType(type), tiling);
    b.expect("dst", dst, [&](int i) {
        int index[3], place = 0;
        for (int axis = sizes.size() - 1; axis >= 0; i /= sizes[from.at[axis--]])
            index[from.at[axis]] = i % sizes[from.at[axis]];
        for (size_t axis = 0; axis < sizes.size(); axis++)
            place = place * sizes[axis] + index[axis];
        return x[place];
    });
}

template <DataFormat From, DataFormat To> struct Reformat {
    static constexpr bool uses_scalar_unit = false;
    static constexpr TransDataConfig config = {From, To};

    __aicore__ static void run(const LocalTensor<half> &dst, const LocalTensor<half> &src,
                               const LocalTensor<uint8_t> &scratch, int n, int c)
    {
        auto planar = MakeLayout(MakeShape(n, c, 2, 3, 7), MakeStride());
        auto grouped = MakeLayout(MakeShape(n, 2, (c + 15) / 16, 3, 7, 16), MakeStride());
        if constexpr (From == DataFormat::NCDHW)
            TransData<config>(
                dst, src, scratch,
                TransDataParams<decltype(planar), decltype(grouped)>{planar, grouped});
        else
            TransData<config>(
                dst, src, scratch,
                TransDataParams<decltype(grouped), decltype(planar)>{grouped, planar});
    }
};

template <DataFormat Format> void trans_data()
{
    constexpr int N = 3, C = 20, D = 2, HW = 21;
    constexpr bool is_fractal = Format == DataFormat::FRACTAL_Z_3D;
    Bench b("TransData", N, C);
    auto src = b.input<half>(N * C * D * 32), back = b.result<half>(src.count),
         dst = b.result<half>((is_fractal ? 16 : N) * 32 * D * HW);
    std::vector<double> x = b.values(src), wanted(dst.count, 0);
    for (int i = 0; i < N * C * D * HW; i++) {
        int p = i % HW, d = i / HW % D, c = i / HW / D % C, n = i / HW / D / C,
            point = (d * 2 + c / 16) * HW + p;
        wanted[(is_fractal ? point * 16 + n : n * D * 2 * HW + point) * 16 + c % 16] =
            x[i / HW * 32 + p];
    }
    Temporary scratch = b.scratch(512);
    b.run<Reformat<DataFormat::NCDHW, Format>>(dst, src, scratch, N, C);
    b.expect("dst", dst, [&](int i) { return wanted[i]; });
    b.run<Reformat<Format, DataFormat::NCDHW>>(back, dst, scratch, N, C);
    b.expect("back", back, [&](int i) { return i % 32 < HW ? x[i] : 0; });
}

CALL(Choose, SelectWithBytesMask);
CALL(Drop, DropOut);

template <typename T, typename U> void select(uint32_t rows, uint32_t width, uint32_t mask_width)
{
    Bench b("Select", rows, width);
    auto src = b.input<T>(rows * width), dst = b.result<T>(rows * width);
    auto mask = b.input<U>(rows * mask_width, [](int i) { return i % 5 % 3 * 64; });
    auto x = b.values(src), m = b.values(mask);
    auto is_set = [&](int i) { return m[i / width * mask_width + i % width] != 0; };
    Range r;
    GetSelectMaxMinTmpSize(shape_of({rows, width}), shape_of({1}), sizeof(T),
                           shape_of({rows, mask_width}), sizeof(U), true, r.most, r.least);
    SelectWithBytesMaskShapeInfo info = {rows, width, mask_width};
    b.run<Choose>(dst, src, T(-50), mask, b.scratch(r.bytes()), info);
    b.expect("tensor first", dst, [&](int i) { return is_set(i) ? -50 : x[i]; });
    b.run<Choose>(dst, T(-50), src, mask, b.scratch(r.bytes()), info);
    b.expect("scalar first", dst, [&](int i) { return is_set(i) ? x[i] : -50; });
}

template <typename T> void drop_out(uint32_t rows, uint32_t width, uint32_t mask_width)
{
    bool has_bits = mask_width < width;
    Bench b("DropOut", rows, mask_width);
    auto src = b.input<T>(rows * width), dst = b.result<T>(rows * width);
    auto mask = b.input<uint8_t>(rows * mask_width,
                                 [&](int i) { return has_bits ? i * 73 % 256 : i % 3 != 0; });
    auto x = b.values(src), m = b.values(mask);
    Range r;
    GetDropOutMaxMinTmpSize(shape_of({rows, width}), sizeof(T), false, r.most, r.least);
    b.run<Drop>(dst, src, mask, b.scratch(r.bytes()), 0.25F,
                DropOutShapeInfo{rows, width, mask_width});
    b.expect("dst", dst, [&](int i) {
        int row = i / width * mask_width, column = i % width;
        return 4 * x[i] * (has_bits ? int(m[row + column / 8]) >> column % 8 & 1 : m[row + column]);
    });
}

inline void layouts()
{
    broadcasts<float>();
    broadcasts<half>();
    broadcasts<int8_t>();
    broadcast_in_place();
    for (int count : {3, 16, 45, 600}) {
        arange<half>(count);
        arange<int32_t>(count);
    }
    pad<float>(260, 16, 13, 0);
    pad<half>(5, 139, 139, 2);
    for (int type = 1; type <= 6; type++) {
        heads<half>(type, 32);
        heads<float>(type, type <= 2 ? 16 : 21);
    }
    axes<half>(7, {32, 48}, {1, 0});
    axes<float>(7, {48, 32}, {1, 0});
    trans_data<DataFormat::NDC1HWC0>();
    trans_data<DataFormat::FRACTAL_Z_3D>();
    select<float, bool>(5, 24, 32);
    select<half, int16_t>(50, 112, 112);
    select<half, uint32_t>(7, 48, 64);
    for (uint32_t mask_width : {160, 192, 20, 32}) {
        drop_out<float>(6, 160, mask_width);
        drop_out<half>(6, 160, mask_width);
    }
#if ASCSIM_950
    broadcast<int64_t>({5, 45}, {1, 45});
    broadcast<half, 4>({3, 4, 5, 6}, {3, 1, 5, 1});
    broadcast<half, 4>({3, 4, 5, 6}, {1, 1, 5, 6});
    arange<int64_t>(45);
    axes<int8_t>(13, {1, 70, 1100}, {0, 2, 1});
    axes<half>(14, {3, 5, 7}, {1, 0, 2});
    axes<float>(15, {70, 5, 7}, {2, 1, 0});
    drop_out<bfloat16_t>(6, 160, 20);
#endif
}
