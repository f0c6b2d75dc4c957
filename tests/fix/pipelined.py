# Each copy comes right after the last use of its slot, wherever sync is written.
import numpy as np
import tilelang
import tilelang.language as T


@tilelang.jit
def magnitude(tiles, tile):
    @T.prim_func
    def main(x: T.Tensor((tiles * tile,), "float")):
        with T.Kernel(1, is_npu=True) as (cid, vid):
            loaded = T.alloc_ub((tile,), "float")
            result = T.alloc_ub((tile,), "float")
            with T.Scope("V"):
                for i in T.Pipelined(tiles, num_stages=2):
                    T.copy(x[i * tile], loaded)
                    T.set_flag("mte2", "v", 0)
                    T.wait_flag("mte2", "v", 0)
                    T.tile.abs(result, loaded)
                    T.barrier_all()

    return main


magnitude(3, 64)(np.ones(3 * 64, np.float32))
