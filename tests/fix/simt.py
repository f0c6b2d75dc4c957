# The first use of the tile is deep in a vector function, where no flag can stand.
import numpy as np
import tilelang
import tilelang.ascend.language as T


@tilelang.jit(target="ascend", pass_configs={"tl.enable_auto_schedule": False})
def rectify(x):
    x: T.Tensor((64,), T.float32)

    with T.Kernel(1):
        tile = T.alloc_shared((64,), T.float32)
        T.copy(x, tile)
        with T.SimtVF(threads=64):
            for i in T.Parallel(64):
                tile[i] = T.max(tile[i], 0)


rectify(np.ones(64, np.float32))
