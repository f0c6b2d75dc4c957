/* feed.h - brings the tiles of A or B to the cube unit, through one or two slots of L1.
 *
 * A slot holds a panel of several tiles, and is refilled only when a tile is in neither. Like a
 * queue's buffer, it has a flag from MTE1 to MTE2 that is set when the other takes over. */
#ifndef ASCSIM_ADV_API_MATMUL_FEED_H
#define ASCSIM_ADV_API_MATMUL_FEED_H

#include "loads.h"

namespace ascsim::mm {

/* Says that a buffer's readers are done. If nobody waits for that, the TPipe does at its end. */
template <HardEvent Event> class Release {
public:
    __aicore__ void set()
    {
        id_ = set_new_flag<Event>();
        left_set() |= bit_ = 1 << id_;
    }

    __aicore__ void wait()
    {
        if (left_set() & bit_) {
            left_set() &= ~bit_;
            wait_if_pending<Event>(id_);
        }
        bit_ = 0;
    }

private:
    __aicore__ static uint8_t &left_set() { return pipe_state.left_set[Event == HardEvent::FIX_M]; }

    TEventID id_ = 0;
    uint8_t bit_ = 0;
};

/* Pairs of buffers change places rather than being indexed, which keeps them in registers. */
template <typename T> __aicore__ inline void exchange(T &a, T &b)
{
    T old = a;
    a = b;
    b = old;
}

/* Where a matrix is, and which of it is wanted. */
struct Source {
    uint64_t address, extra; /* the latter of its scales or its sparse index */
    uint32_t lines, terms;
    uint32_t all_lines, all_terms; /* of the matrix that it is part of, which give the pitch */
    uint32_t extra_lines, extra_terms;
    bool terms_across, extra_terms_across;
};

/* A range of lines and of terms. */
struct Window {
    uint32_t line, term, lines, terms;
};

/* The tiles of some lines that follow one another in L1, up to the term `end`. */
struct Run {
    Panel first;
    uint32_t step, end;
    bool transposes;
};

struct Slot {
    uint64_t address;
    Window panel = {};
    Release<HardEvent::MTE1_MTE2> release;

    __aicore__ bool holds(uint32_t line, uint32_t term) const
    {
        return line - panel.line < panel.lines && term - panel.term < panel.terms;
    }
};

struct UserWords {
    uint64_t info, data;
};

template <typename Matrix> constexpr Hardware extra_memory()
{
    if constexpr (HasScalePosition<Matrix>::value)
        return GetPhyType(Matrix::scalePosition);
    else if constexpr (HasSparseIndex<Matrix>::value)
        return GetPhyType(Matrix::indexPosition);
    return Hardware::MAX;
}

/* What comes from UB has been put in GM by the time it is fed. */
template <typename Matrix, bool A, CopyIn *Callback, bool ByPanels> class Feed {
    using T = typename Matrix::T;
    static constexpr bool scaled = HasScalePosition<Matrix>::value;
    static constexpr bool sparse = HasSparseIndex<Matrix>::value;
    static constexpr bool in_l1 = PhyPosIsL1(Matrix::pos);
    static constexpr bool copies_extra =
        (scaled || sparse) && extra_memory<Matrix>() != Hardware::L1;

public:
    static constexpr bool copies = !in_l1 || copies_extra;
    static constexpr bool is_flat = in_l1 && Matrix::format == CubeFormat::VECTOR;
    static constexpr uint32_t term_unit = scaled || sparse ? scaled_terms : square<T>;

    /* In L0, with room for whole squares. */
    __aicore__ static uint32_t tile_bytes(uint32_t lines, uint32_t terms)
    {
        return bytes_of<T>(AlignUp(lines, square<T>) * kept(terms));
    }

    /* The last three are the tiling's depth and steps, in tiles. */
    __aicore__ void plan(uint32_t lines, uint32_t terms, int32_t depth, int32_t line_step,
                         int32_t term_step)
    {
        tile_ = {0, 0, lines, terms};
        depth = Std::max(depth, 1);
        line_step_ = lines % square<T> ? 1 : Std::min(Std::max(line_step, 1), depth);
        uint32_t most = depth / line_step_;
        term_step_ = ByPanels && term_step > 0 ? Std::min<uint32_t>(term_step, most)
                                               : Std::max(most / 2, 1U);
        if constexpr (Callback != nullptr && !ByPanels)
            line_step_ = term_step_ = 1;
        slots_ = uint32_t(depth) >= 2 * line_step_ * term_step_ ? 2 : 1;
    }

    __aicore__ uint32_t bytes() const { return slots_ * slot_bytes(); }

    /* False if it is already as small as it can be. */
    __aicore__ bool shrink()
    {
        if (line_step_ > 1)
            line_step_--;
        else if (term_step_ > 1)
            term_step_--;
        else if (slots_ > 1)
            slots_--;
        else
            return false;
        return true;
    }

    __aicore__ void place(uint64_t address)
    {
        current_.address = address;
        other_.address = address + slot_bytes();
    }

    /* A panel has the lines of several tiles only if L1 then holds all their terms. */
    __aicore__ void start(const Source &source)
    {
        source_ = source;
        bool resident = source.terms <= slots_ * term_step_ * tile_.terms;
        uint32_t rows = resident ? line_step_ : 1;
        panel_lines_ = tile_.lines * rows;
        panel_terms_ = tile_.terms * term_step_ * (Callback ? 1 : line_step_ / rows);
        current_.panel.lines = other_.panel.lines = 0;
    }

    /* Has the tile at this line and term in L1 before what MTE1 does next. */
    __aicore__ Run fetch(uint32_t line, uint32_t term, UserWords words)
    {
        if (copies && !current_.holds(line, term)) {
            change_slots();
            if (!current_.holds(line, term))
                fill(line, term, words);
        }
        Window from = in_l1 ? whole() : current_.panel;
        Panel all = {in_l1 ? source_.address : current_.address, is_flat ? 1 : height(from)};
        uint32_t end = copies ? current_.panel.term + current_.panel.terms : source_.terms;
        line -= from.line;
        term = kept(term - from.term);
        if (!source_.terms_across)
            return {part_of<T>(all, term, line), tile_.terms * block, end, true};
        return {part_of<T>(all, line, term), kept(tile_.terms) / per_block<T> * all.height * block,
                end, false};
    }

    /* Loads the run's first tile, and moves the run on. */
    __aicore__ void load(uint64_t dst, Run &run, Window tile) const
    {
        uint32_t terms = scaled ? AlignUp(tile.terms, scaled_terms) : kept(tile.terms);
        if constexpr (is_flat)
            load_straight<A, T>(dst, {run.first.address, side}, 1, DivCeil(terms, side));
        else if constexpr (sparse)
            load_sparse(dst, run.first, tile.lines, terms);
        else if (run.transposes)
            load_transposed<A, T>(dst, run.first, tile.lines, terms);
        else
            load_straight<A, T>(dst, run.first, tile.lines, terms);
        if constexpr (scaled)
            load_scales(dst, tile);
        run.first.address += run.step;
    }

    __aicore__ void end()
    {
        leave();
        current_.release.wait();
        other_.release.wait();
        current_.panel.lines = other_.panel.lines = 0;
    }

private:
    /* A sparse matrix keeps two of every four terms. */
    static constexpr uint32_t kept(uint32_t terms) { return sparse ? DivCeil(terms, 2) : terms; }

    __aicore__ uint32_t data_bytes() const
    {
        return in_l1 ? 0 : line_step_ * term_step_ * tile_bytes(tile_.lines, tile_.terms);
    }

    __aicore__ uint32_t slot_bytes() const
    {
        uint32_t elements = line_step_ * term_step_ * tile_.lines * tile_.terms;
        return data_bytes() + (copies_extra ? elements / (sparse ? 8 : 32) : 0);
    }

    __aicore__ uint64_t extra_address() const { return current_.address + data_bytes(); }
    __aicore__ Window whole() const { return {0, 0, source_.all_lines, source_.all_terms}; }

    __aicore__ uint32_t height(Window panel) const
    {
        return source_.terms_across ? AlignUp(panel.lines, side) : AlignUp(panel.terms, term_unit);
    }

    __aicore__ void leave()
    {
        if (reading_)
            current_.release.set();
        reading_ = false;
    }

    __aicore__ void change_slots()
    {
        leave();
        if (slots_ == 2)
            exchange(current_, other_);
        current_.release.wait();
        reading_ = true;
    }

    __aicore__ void fill(uint32_t line, uint32_t term, UserWords words)
    {
        line -= line % panel_lines_;
        term -= term % panel_terms_;
        current_.panel = {line, term, Std::min(panel_lines_, source_.lines - line),
                          Std::min(panel_terms_, source_.terms - term)};
        if constexpr (!in_l1)
            copy_panel(current_.panel, words);
        if constexpr (copies_extra)
            copy_extra(current_.panel);
        hand_over<HardEvent::MTE2_MTE1>();
    }

    __aicore__ void copy_panel(Window panel, UserWords words) const
    {
        Panel dst = {current_.address, height(panel)};
        if constexpr (Callback != nullptr) {
            LocalTensor<int8_t> l1;
            l1.SetAddr(
                {data_bytes(), dst.address, nullptr, uint8_t(A ? TPosition::A1 : TPosition::B1)});
            uint32_t line = panel.line / tile_.lines, term = panel.term / tile_.terms;
            Callback(l1, (__gm__ void *)source_.address, A ? line : term, A ? term : line,
                     A ? panel.lines : panel.terms, A ? panel.terms : panel.lines, words.info,
                     words.data);
        } else {
            bool across = source_.terms_across;
            uint32_t term = kept(panel.term), terms = kept(panel.terms);
            uint32_t all_terms = kept(source_.all_terms);
            copy_part(dst, across ? panel.line : term, across ? term : panel.line,
                      across ? panel.lines : terms, across ? terms : panel.lines,
                      across ? source_.all_lines : all_terms,
                      across ? all_terms : source_.all_lines);
        }
    }

    __aicore__ void copy_part(Panel dst, uint64_t row, uint64_t column, uint32_t rows,
                              uint32_t columns, uint32_t all_rows, uint32_t all_columns) const
    {
        uint32_t groups = DivCeil(columns, per_block<T>);
        if constexpr (Matrix::format == CubeFormat::NZ) {
            uint64_t pitch = AlignUp(all_rows, side);
            copy_runs(dst, source_.address + (column / per_block<T> * pitch + row) * block, groups,
                      scaled ? rows : AlignUp(rows, side), pitch);
        } else {
            copy_rows<T>(dst, source_.address + bytes_of<T>(row * all_columns + column), rows,
                         columns, all_columns);
        }
        /* A product with scales takes whole runs of 64 terms. */
        if (scaled && source_.terms_across)
            clear_runs(part_of<T>(dst, 0, groups * per_block<T>),
                       AlignUp(columns, scaled_terms) / per_block<T> - groups, rows);
        else if (scaled)
            clear_runs(part_of<T>(dst, rows, 0), groups, dst.height - rows);
    }

    /* In L1 a block has a pair of scales for each of 16 lines, and the next has their next pair.
     * The index has a quarter of the bytes of its matrix, in the same order. */
    __aicore__ void copy_extra(Window panel) const
    {
        uint64_t line = panel.line, src = source_.extra;
        if constexpr (sparse) {
            uint32_t blocks = height(panel) / 4, pitch = AlignUp(source_.extra_lines, side) / 4;
            uint64_t group = kept(panel.term) / per_block<T>;
            copy_runs({extra_address(), blocks}, src + (group * pitch + line / 4) * block,
                      DivCeil(kept(panel.terms), per_block<T>), blocks, pitch);
        } else {
            uint64_t pair = panel.term / scaled_terms;
            uint64_t all_pairs = DivCeil(source_.extra_terms, scaled_terms);
            Panel dst = {extra_address(), DivCeil(panel.terms, scaled_terms)};
            if constexpr (Matrix::scaleFormat == CubeFormat::NZ) {
                copy_runs(dst, src + (line / side * all_pairs + pair) * block,
                          DivCeil(panel.lines, side), dst.height, all_pairs);
            } else if (source_.extra_terms_across) {
                op("set_mte2_nz_para", uint64_t(dst.height) << 32 | 1 << 16 | 1);
                op<bits<16>>("copy_gm_to_cbuf_multi_dn2nz", dst.address,
                             src + 2 * (line * all_pairs + pair), 0, 2 * all_pairs, dst.height,
                             panel.lines, 0);
            } else {
                copy_rows<uint16_t>(dst, src + 2 * (pair * source_.extra_lines + line), dst.height,
                                    panel.lines, source_.extra_lines);
            }
        }
    }

    __aicore__ void load_scales(uint64_t dst, Window tile) const
    {
        Window from =
            copies_extra ? current_.panel : Window{0, 0, source_.extra_lines, source_.extra_terms};
        uint32_t pairs = DivCeil(tile.terms, scaled_terms);
        op(A ? "load_cbuf_to_ca_mx" : "load_cbuf_to_cb_mx", uint32_t(dst) / 16,
           copies_extra ? extra_address() : source_.extra, (tile.line - from.line) / side,
           (tile.term - from.term) / scaled_terms, DivCeil(tile.lines, side), pairs,
           DivCeil(from.terms, scaled_terms), pairs);
    }

    __aicore__ void load_sparse(uint64_t dst, Panel src, uint32_t lines, uint32_t terms) const
    {
        uint32_t groups = DivCeil(lines, side);
        uint64_t index = copies_extra ? extra_address() : source_.extra;
        uint64_t offset = src.address - (in_l1 ? source_.address : current_.address);
        for (uint32_t i = 0; i < DivCeil(terms, per_block<T>); i++)
            op("load_cbuf_to_cb_sp", dst + i * groups * fractal,
               src.address + i * src.height * block, index + (offset + i * src.height * block) / 4,
               0, groups);
    }

    Source source_;
    Window tile_;
    uint32_t slots_, line_step_, term_step_, panel_lines_, panel_terms_;
    Slot current_, other_;
    bool reading_ = false;
};

} // namespace ascsim::mm

#endif
