/* loads.h - the instructions that take part of a matrix from GM to L1, and from L1 to L0A or L0B.
 *
 * A and B are treated alike, as `lines` (the rows of A or the columns of B) by `terms`. Whichever
 * of the two is contiguous in GM lies across in L1, where everything is NZ. */
#ifndef ASCSIM_ADV_API_MATMUL_LOADS_H
#define ASCSIM_ADV_API_MATMUL_LOADS_H

#include "config.h"

namespace ascsim::mm {

inline constexpr uint32_t side = BLOCK_CUBE, block = ONE_BLK_SIZE, fractal = BYTE_PER_FRACTAL;
inline constexpr uint32_t scaled_terms = 64; /* that share a pair of scales */

/* The side of the squares in which the loads transpose. */
template <typename T> inline constexpr uint32_t square = Std::max(side, per_block<T>);

template <typename T> using unit_of = std::conditional_t<SizeOfBits<T>::value == 4, s4, bits_of<T>>;

/* An NZ matrix in L1, or part of one. */
struct Panel {
    uint64_t address;
    uint32_t height; /* blocks from one column group to the next */
};

template <typename T> __aicore__ inline Panel part_of(Panel whole, uint32_t row, uint32_t column)
{
    return {whole.address + (column / per_block<T> * whole.height + row) * block, whole.height};
}

/* From GM to L1 */

/* Rows of ND, `pitch` elements apart. The end of each row's last block is zeroed. */
template <typename T>
__aicore__ inline void copy_rows(Panel dst, uint64_t src, uint32_t rows, uint32_t columns,
                                 uint64_t pitch)
{
    if constexpr (SizeOfBits<T>::value == 4) {
        copy_rows<uint8_t>(dst, src, rows, DivCeil(columns, 2), pitch / 2);
    } else if constexpr (on_950) {
        op("set_mte2_nz_para", uint64_t(dst.height) << 32 | 1 << 16 | 1);
        op<bits_of<T>>("copy_gm_to_cbuf_multi_nd2nz_v2", dst.address, src, 0, pitch * sizeof(T),
                       rows, columns, 0);
    } else {
        bool at_once = pitch <= UINT16_MAX;
        for (uint32_t row = 0; row < (at_once ? 1 : rows); row++)
            op<bits_of<T>>("copy_gm_to_cbuf_multi_nd2nz", dst.address + row * block,
                           src + row * pitch * sizeof(T), 0, 1, at_once ? rows : 1, columns, 0,
                           at_once ? pitch : columns, dst.height, 1, 0);
    }
}

/* Runs of blocks, such as the column groups of NZ, that are `pitch` blocks apart. */
__aicore__ inline void copy_runs(Panel dst, uint64_t src, uint32_t runs, uint32_t blocks,
                                 uint64_t pitch)
{
    if constexpr (on_950) {
        op<bits<8>>("copy_gm_to_cbuf_align_v2", dst.address, src, 0, runs, blocks * block, 0, 0,
                    true, pitch * block, dst.height * block);
    } else {
        bool at_once = pitch - blocks <= UINT16_MAX;
        for (uint32_t run = 0; run < (at_once ? 1 : runs); run++)
            op("copy_gm_to_cbuf", dst.address + run * dst.height * block, src + run * pitch * block,
               0, at_once ? runs : 1, blocks, at_once ? pitch - blocks : 0, dst.height - blocks);
    }
}

__aicore__ inline void clear_runs(Panel dst, uint32_t runs, uint32_t blocks)
{
    if (runs && blocks)
        op<uint16_t>("create_cbuf_matrix", dst.address, 0, runs, blocks, dst.height - blocks);
}

/* From L1 to L0. `A` tells which; a mad wants its operands packed. */

/* A2 moves a line of fractals at a time. Strides count fractals. */
template <bool A, typename T>
__aicore__ inline void move_fractals(uint64_t dst, Panel src, uint32_t down, uint32_t across,
                                     uint32_t dst_down, uint32_t dst_across, bool transposed)
{
    auto move = [&](uint32_t to, uint32_t from, uint32_t count, uint32_t stride, uint32_t step) {
        op<bits_of<T>>(A ? "load_cbuf_to_ca" : "load_cbuf_to_cb", dst + to * fractal,
                       src.address + from * fractal, 0, count, stride, step - 1, 0, transposed);
    };
    uint32_t src_across = src.height / side;
    if (down < across)
        for (uint32_t i = 0; i < down; i++)
            move(i * dst_down, i, across, src_across, dst_across);
    else
        for (uint32_t i = 0; i < across; i++)
            move(i * dst_across, i * src_across, down, 1, dst_down);
}

/* The terms lie across in the source. */
template <bool A, typename T>
__aicore__ inline void load_straight(uint64_t dst, Panel src, uint32_t lines, uint32_t terms)
{
    uint32_t down = DivCeil(lines, side), across = DivCeil(terms, per_block<T>);
    if constexpr (on_950)
        op<unit_of<T>>(A ? "load_cbuf_to_ca_v2" : "load_cbuf_to_cb_v2", dst, src.address, 0, 0,
                       down, across, src.height / side, down, false);
    else
        move_fractals<A, T>(dst, src, down, across, A ? across : 1, A ? 1 : down, false);
}

/* To load3d, an NZ matrix is an image one pixel high. It pads A to 16 terms. */
template <bool A>
__aicore__ inline void load_as_image(uint64_t dst, Panel src, uint32_t lines, uint32_t terms)
{
    uint32_t channels = AlignUp(lines, per_block<float>);
    op("set_fmatrix", 1 << 16 | src.height);
    op("set_l3d_rpt", 1 << 16);
    op<bits<32>>(A ? "img2colv2_cbuf_to_ca" : "img2colv2_cbuf_to_cb", dst, src.address, channels,
                 terms, 0, 0, 1, 1, 1, 1, 1, 1, A, false, channels);
}

/* Narrow elements are transposed in squares of several fractals. If the lines end inside a square,
 * its last fractals land where the next terms belong, and a barrier lets those overwrite them. */
template <bool A, typename T>
__aicore__ inline void load_squares(uint64_t dst, Panel src, uint32_t lines, uint32_t terms)
{
    constexpr uint32_t each = square<T> / side;
    constexpr bool by_rows = A && !on_950; /* the fractals of L0A on A2 */
    uint32_t groups = DivCeil(lines, side), across = DivCeil(lines, square<T>);
    uint32_t down = DivCeil(terms, square<T>);
    bool spills = !by_rows && groups % each;
    uint32_t together = on_950 && !spills ? down : 1;
    for (uint32_t i = 0; i < down; i += together) {
        uint64_t to = dst + i * (by_rows ? 1 : groups) * fractal;
        uint64_t from = src.address + i * each * fractal;
        if (spills && i > 0)
            pipe_barrier(PIPE_MTE1);
        if constexpr (on_950)
            op<unit_of<T>>(A ? "load_cbuf_to_ca_v2" : "load_cbuf_to_cb_v2", to, from, 0, 0,
                           together * each, across, src.height / side, groups, true);
        else if constexpr (A && each > 2)
            op("report", Rule::illegal_operand, "Matmul cannot transpose an A of int4b_t");
        else
            op<unit_of<T>>(A           ? "load_cbuf_to_ca_transpose"
                           : each == 2 ? "load_cbuf_to_cb_transpose"
                                       : "load_cbuf_to_cb_transpose_s4",
                           to, from, 0, across, src.height / square<T>, each * (A ? down : 1) - 1,
                           inc, A ? down - 1 : 0);
    }
}

/* The lines lie across in the source. */
template <bool A, typename T>
__aicore__ inline void load_transposed(uint64_t dst, Panel src, uint32_t lines, uint32_t terms)
{
    uint32_t down = DivCeil(terms, side), groups = DivCeil(lines, side);
    if constexpr (sizeof(T) == 1)
        load_squares<A, T>(dst, src, lines, terms);
    else if constexpr (on_950)
        op<bits_of<T>>(A ? "load_cbuf_to_ca_v2" : "load_cbuf_to_cb_v2", dst, src.address, 0, 0,
                       down, groups * side / per_block<T>, src.height / side, groups, true);
    else if constexpr (sizeof(T) == 2)
        move_fractals<A, T>(dst, src, down, groups, A ? 1 : groups, A ? down : 1, true);
    else
        load_as_image<A>(dst, src, lines, terms);
}

} // namespace ascsim::mm

#endif
