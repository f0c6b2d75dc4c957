/* A tile library in small, with the idioms that stock clang refuses. The host sees no tiles. */
#ifndef TESTS_INTRINSICS_TILES_H
#define TESTS_INTRINSICS_TILES_H

#ifdef SOME_OTHER_COMPILER
#define DEVICE
#else
#define DEVICE [aicore]
#endif
#define INTERNAL DEVICE inline __attribute__((always_inline))

DEVICE constexpr float twice(float value)
{
    return 2 * value;
}

#ifdef __CCE_AICORE__

template <typename T> struct Plain {
    using type = T;
};
template <typename T> struct Plain<__gm__ T> {
    using type = T;
};

template <typename T> struct Extent {
    INTERNAL Extent(int rows, int columns) : count(rows * columns) {}
    int count;
};

template <typename T> struct Tile {
    using Size = Extent<T>;
    static const Size usualExtent;

    INTERNAL Tile(uintptr_t address, const Size &extent = usualExtent)
        : data((__ubuf__ T *)address), count(extent.count)
    {}

    __ubuf__ typename Plain<T>::type *data;
    int count;
};

template <typename T> const Extent<T> Tile<T>::usualExtent{2, 32};

template <typename T> __tf__ INTERNAL void fill(Tile<T> __out__ &tile, T value)
{
    __asm__ __volatile__("" ::: "memory");
    vector_dup(__cce_get_tile_ptr(tile.data), value, 1, 1, 1, 8, 8);
}

template <typename T> __tf__ INTERNAL void store(__gm__ T *to, Tile<T> __in__ &tile)
{
    copy_ubuf_to_gm(to, tile.data, 0, 1, tile.count * sizeof(T) / 32, 0, 0);
}

#endif
#endif
