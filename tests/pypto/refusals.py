"""Kernels and launches that do not compile. Each error must name the line that is marked."""
import numpy as np
import pypto_pro.language as pl
from common import Floats, Pipe, Space, group, refusal, run_cases

x = np.zeros((8, 8), np.float32)
SQUARE = pl.TileType(shape=[8, 8], dtype=pl.DT_FP32)
PIPELINE = pl.pipeline.PipelineConfig()


@pl.pipeline.stage
def idle():
    pass


def opens_a_section():
    with pl.section_vector():  # here
        pass


@pl.vector_function
def nothing():
    pass


def case_sections_do_not_nest():
    @pl.jit
    def other_kind(x: Floats):
        with pl.section_vector():
            with pl.section_cube():  # here
                pass

    @pl.jit
    def same_kind(x: Floats):
        with pl.section_vector():
            opens_a_section()

    for kernel in (other_kind, same_kind):
        assert "section rule: sections cannot be nested" in refusal(kernel, x)


def case_tile_operations_need_a_section():
    @pl.jit
    def after_one(x: Floats):
        tile = group([8, 8], 0, [0]).current()
        pl.set_validshape(tile, [4, 8])
        with pl.section_vector():
            pl.load(tile, x, [0, 0])
        pl.store(x, tile, [0, 0])  # here

    @pl.jit
    def with_none(x: Floats):
        x[0, 0] = group([8, 8], 0, [0]).current()[0, 0]  # here

    @pl.jit
    def function(x: Floats):
        nothing()  # here

    for kernel in (after_one, with_none, function):
        assert "section rule: a tile operation must be inside" in refusal(kernel, x)


def case_stages_alternate():
    @pl.jit(pipeline=PIPELINE)
    def twice_on_cube(x: Floats):
        for _ in pl.range(4):
            with pl.section_cube():
                idle()
            with pl.section_cube():
                idle()  # here

    @pl.jit(pipeline=PIPELINE)
    def bare(x: Floats):
        for _ in pl.range(4):
            idle()  # here

    @pl.jit(pipeline=PIPELINE)
    def at_times(x: Floats):
        for nth in pl.range(4):
            if nth > 1:
                with pl.section_cube():  # here
                    idle()

    assert "section rule: in pipeline mode, stages alternate" in refusal(twice_on_cube, x)
    assert "section rule: in pipeline mode, a stage is called directly" in refusal(bare, x)
    assert "must be known when compiling" in refusal(at_times, x)


def case_other_chips():
    for arch in ("a2", "a3"):
        @pl.jit(arch=arch)
        def kernel(x: Floats):  # here
            pass

        assert "only on the Ascend 950" in refusal(kernel, x)


def misaligned(x):
    pl.make_tile(SQUARE, addr=16)  # here


def no_such_mutex(x):
    pl.make_tile_group(type=SQUARE, addrs=0, mutex_ids=[32])  # here


def run_time_shape(x):
    pl.TileType(shape=x.shape, dtype=pl.DT_FP32)  # here


def wrong_memory(x):
    pl.load(group([16, 16], 0, [0], Space.Left).current(), x, [0, 0])  # here


def wrong_core(x):
    pl.load(group([16, 16], 0, [0], Space.Mat).current(), x, [0, 0])  # here


def plain_range(x):
    for _ in range(x.shape[0]):  # here
        pass


def unknown_name(x):
    x[0, 0] = missing  # noqa: F821  # here


def two_kinds(x):
    thing = 1
    if x.shape[0] > 4:
        thing = x
    x[0, 0] = thing  # here


def endless(x):
    endless(x)  # here


def case_mistakes_in_a_body():
    for body, message in (
            (misaligned, "not 32-byte aligned"), (no_such_mutex, "from 0 to 31"),
            (run_time_shape, "compile-time integer"), (wrong_memory, "MemorySpace.Mat, not Left"),
            (wrong_core, "work for a cube core"), (plain_range, "range is not part of"),
            (unknown_name, "missing is not defined"), (two_kinds, "other values on other paths"),
            (endless, "calls itself")):
        @pl.jit
        def kernel(x: Floats):
            with pl.section_vector():
                body(x)

        assert message in refusal(kernel, x), body


def case_options_that_a_store_lacks():
    vf = pl.Vf

    @pl.vector_function
    def woven(tile):
        mask = vf.create_mask()
        data = vf.load_align(tile)
        vf.store_align(tile, data, data, mask, dist=pl.StoreDist.INTLV, post_update=True)  # here

    @pl.vector_function
    def of_a_mask(tile):
        mask = vf.create_mask()
        vf.store_align(tile, mask, block_stride=2)  # here

    for body, message in ((woven, "INTLV takes no"), (of_a_mask, "a mask is stored with no")):
        @pl.jit
        def kernel(x: Floats):
            with pl.section_vector():
                body(pl.make_tile(SQUARE, addr=0))

        assert message in refusal(kernel, x), body


def case_a_flag_needs_both_kinds_of_core():
    @pl.jit
    def kernel(x: Floats):  # here
        with pl.section_vector():
            pl.system.set_cross_core(pipe=Pipe.V, event_id=0)

    assert "has no cube section" in refusal(kernel, x)


def case_mistakes_in_a_launch():
    @pl.jit
    def kernel(x: pl.Tensor[[pl.DYNAMIC, 8], pl.DT_FP32], n: pl.DT_INT32):
        pass

    kernel(x, 1)
    assert "dtype mismatch" in refusal(lambda: kernel(x.astype(np.float16), 1))  # here
    assert "shape mismatch" in refusal(lambda: kernel(x[:, :4], 1))  # here
    assert "takes a Python int" in refusal(lambda: kernel(x, 1.5))  # here
    assert "block_dim must be" in refusal(lambda: kernel[0](x, 1))  # here
    assert "is launched as" in refusal(lambda: kernel[None, 1, {}])  # here
    assert "unexpected keyword" in refusal(lambda: pl.jit(auto_sync=True)(idle))  # here


run_cases(globals())
