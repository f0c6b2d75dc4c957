"""What auto_mutex and unit flags order, and what they do not. Each kernel has a fixed twin."""
import numpy as np
import pypto_pro.language as pl
from common import (Floats, Halves, Pipe, Space, clean, findings, group, hand_over, run_cases,
                    whole)

x, a, b = whole(2, 64), whole(32, 32, dtype=np.float16), whole(32, 32, dtype=np.float16)
product = a.astype(np.float32) @ b.astype(np.float32)
ROW = pl.TileType(shape=[1, 64], dtype=pl.DT_FP32)


def twins(make, inputs, expected, rules, *phrases):
    out = np.zeros_like(expected)
    broken, text = findings(make(False), *inputs, out)
    assert broken == rules and all(phrase in text for phrase in phrases), text
    clean(make(True), *inputs, out)
    np.testing.assert_array_equal(out, expected)


def case_a_move_with_ids_on_one_side_locks_neither():
    def make(fixed):
        @pl.jit
        def kernel(x: Floats, y: Floats):
            first, last = group([1, 64], 0, [0]).current(), group([1, 64], 512, [1]).current()
            middle = group([1, 64], 256, [2]).current() if fixed else pl.make_tile(ROW, addr=256)
            with pl.section_vector():
                pl.load(first, x, [0, 0])
                pl.move(middle, first)
                pl.add(last, middle, 1.0)
                pl.store(y, last, [0, 0])
        return kernel

    twins(make, [x], x[:1] + 1, {"race"}, "auto_mutex is on",
          "first not locked: the other side of the move has no mutex id")


def case_two_loads_into_one_tile_are_not_ordered():
    def make(fixed):
        @pl.jit
        def kernel(x: Floats, y: Floats):
            row = group([1, 64], 0, [0]).current()
            with pl.section_vector():
                pl.load(row, x, [0, 0])
                if fixed:
                    pl.system.bar_mte2()
                pl.load(row, x, [1, 0])
                pl.store(y, row, [0, 0])
        return kernel

    twins(make, [x], x[1:], {"race-in-pipe"}, "added by auto_mutex")


def case_shared_bytes_are_ordered_only_by_a_shared_id():
    def make(fixed):
        @pl.jit
        def kernel(x: Floats, y: Floats):
            row = group([1, 64], 0, [0]).current()
            block = group([8, 8], 0, [0 if fixed else 1]).current()
            with pl.section_vector():
                pl.load(row, x, [0, 0])
                pl.store(y, block, [0, 0])
        return kernel

    twins(make, [x], x[0].reshape(8, 8), {"race"})


def operands(a, b):
    a_mat = group([32, 32], 0, [0], Space.Mat, pl.DT_FP16).current()
    b_mat = group([32, 32], 0x800, [1], Space.Mat, pl.DT_FP16).current()
    left = group([32, 32], 0, [2], Space.Left, pl.DT_FP16).current()
    right = group([32, 32], 0, [3], Space.Right, pl.DT_FP16).current()
    pl.load(a_mat, a, [0, 0])
    pl.load(b_mat, b, [0, 0])
    pl.move(left, a_mat)
    pl.move(right, b_mat)
    total = group([32, 32], 0, [4], Space.Acc).current()
    return total, left, right


def case_a_tile_passed_by_keyword_is_not_locked():
    def make(fixed):
        @pl.jit
        def kernel(a: Halves, b: Halves, words: pl.Tensor[[1, 32], pl.DT_INT64], c: Halves):
            with pl.section_cube():
                total, left, right = operands(a, b)
                staged = pl.make_tile_group(type=pl.TileType(
                    shape=[1, 32], dtype=pl.DT_INT64, target_memory=Space.Mat, layout=pl.ND),
                    addrs=0x1000, mutex_ids=[5]).current()
                scales = group([1, 32], 0, [6], Space.Scaling, pl.DT_INT64).current()
                pl.load(staged, words, [0, 0])
                pl.move(scales, staged)
                pl.matmul(total, left, right)
                if fixed:
                    pl.system.bar_fix()
                pl.store(c, total, [0, 0], scale=scales)
        return kernel

    halves = np.full((1, 32), np.float32(0.5).view(np.uint32), np.int64)
    twins(make, [a, b, halves], (product / 2).astype(np.float16), {"race-in-pipe"},
          "scales not locked: passed by keyword")


def with_phases(multiply, store, passes=1):
    @pl.jit
    def kernel(a: Halves, b: Halves, c: Floats):
        with pl.section_cube():
            total, left, right = operands(a, b)
            for nth in pl.range(passes):
                pl.matmul(total, left, right, phase=multiply)
                pl.store(c, total, [nth * 32, 0], phase=store)
    return kernel


def case_a_matmul_that_is_never_final_hangs_its_store():
    twins(lambda fixed: with_phases(pl.AccPhase.Final if fixed else pl.AccPhase.Partial,
                                    pl.STPhase.Final), [a, b], product, {"deadlock"})


def case_a_store_with_no_phase_does_not_wait_for_a_matmul_with_one():
    twins(lambda fixed: with_phases(pl.AccPhase.Final, pl.STPhase.Final if fixed else None),
          [a, b], product, {"race", "flag-left-set"}, "not locked: the call has a phase")


def case_a_partial_store_hangs_the_next_matmul():
    twins(lambda fixed: with_phases(pl.AccPhase.Final,
                                    pl.STPhase.Final if fixed else pl.STPhase.Partial, 2),
          [a, b], np.vstack([product, product]), {"deadlock"})


def case_ids_that_are_equal_only_at_run_time_are_locked_once():
    @pl.jit
    def kernel(x: Floats, y: Floats):
        rows, sums = group([1, 64], 0, [0, 1]), group([1, 64], 512, [[1, 2], [2, 3]])
        with pl.section_vector():
            pl.load(rows[0], x, [0, 0])
            pl.load(rows[1], x, [1, 0])
            for nth in pl.range(4):
                pl.add(sums.next(), rows[nth // 2], rows[nth % 2])
                pl.store(y, sums.current(), [nth, 0])

    y = np.zeros((4, 64), np.float32)
    clean(kernel, x, y)
    np.testing.assert_array_equal(y, (x[:, None] + x[None]).reshape(4, 64))


def case_plain_tiles_need_flags():
    def make(fixed):
        @pl.jit
        def kernel(x: Floats, y: Floats):
            row = pl.make_tile(ROW, addr=0)
            with pl.section_vector():
                pl.load(row, x, [0, 0])
                if fixed:
                    hand_over(Pipe.MTE2, Pipe.MTE3)
                pl.store(y, row, [0, 0])
        return kernel

    twins(make, [x], x[:1], {"race"}, "on tiles of groups with mutex_ids")


def case_a_tile_inside_another_is_an_alias_unless_their_ids_differ():
    def make(fixed):
        @pl.jit
        def kernel(x: Floats, y: Floats):
            row = group([1, 64], 0, [0]).current()
            tail = group([1, 32], 128, [0 if fixed else 1]).current()
            with pl.section_vector():
                pl.load(row, x, [0, 0])
                pl.system.bar_all()
                pl.expands(tail, 7.0)
                pl.system.bar_all()
                pl.store(y, row, [0, 0])
                pl.store(y, tail, [1, 0])
        return kernel

    expected = np.zeros((2, 64), np.float32)
    expected[0, :32], expected[0, 32:], expected[1, :32] = x[0, :32], 7, 7
    twins(make, [x], expected, {"buffer-overlap"})


def case_an_address_that_is_repeated_by_mistake_loses_a_write():
    def make(fixed):
        @pl.jit
        def kernel(x: Floats, y: Floats):
            first, second = pl.make_tile(ROW, addr=0), pl.make_tile(ROW, addr=256 if fixed else 0)
            with pl.section_vector():
                pl.load(first, x, [0, 0])
                pl.system.bar_all()
                pl.load(second, x, [1, 0])
                pl.system.bar_all()
                pl.add(second, first, second)
                pl.system.bar_all()
                pl.store(y, second, [0, 0])
        return kernel

    twins(make, [x], x[:1] + x[1:], {"buffer-overlap"},
          "first is read after it was overwritten through second")


def case_a_tile_may_have_two_names():
    @pl.jit
    def kernel(x: Floats, y: Floats):
        loaded, doubled = pl.make_tile(ROW, addr=0), pl.make_tile(ROW, addr=0)
        with pl.section_vector():
            for row in pl.range(2):
                pl.load(loaded, x, [row, 0])
                pl.system.bar_all()
                pl.add(doubled, loaded, doubled)
                pl.system.bar_all()
                pl.store(y, loaded, [row, 0])
                pl.system.bar_all()

    y = np.zeros_like(x)
    clean(kernel, x, y)
    np.testing.assert_array_equal(y, 2 * x)


def case_cores_are_ordered_only_by_their_own_flags():
    def make(fixed):
        @pl.jit
        def kernel(a: Halves, b: Halves, c: Floats):
            half = group([16, 32], 0, [5]).current()
            with pl.section_cube():
                total, left, right = operands(a, b)
                pl.matmul(total, left, right)
                pl.move(half, total, acc_to_vec_mode=pl.AccToVecMode.DualModeSplitM)
                pl.system.set_cross_core(pipe=Pipe.FIX, event_id=3)
            with pl.section_vector():
                pl.system.wait_cross_core(pipe=Pipe.MTE3 if fixed else Pipe.V, event_id=3)
                pl.store(c, half, [pl.get_subblock_idx() * 16, 0])
        return kernel

    twins(make, [a, b], product, {"race-cross-core"})


run_cases(globals())
