"""The one kernel that the argument names must be refused."""
import sys

import numpy as np
import tilelang
import tilelang.ascend.language as T
from kit import F16, F32, S32


@tilelang.jit
def kernel(x, case):
    x: T.Tensor((64,), F32)
    with T.Kernel(1):
        a, b, places = T.alloc_shared(64, F32), T.alloc_shared(64, F32), T.alloc_shared(64, S32)
        if case == "shapes":
            a1, c0 = T.alloc_l1((32, 16), F16), T.alloc_l0c((32, 32), F32)
            T.gemm(a1, a1, c0)
        if case == "halves":
            T.dual_copy(x, a)
        if case == "outside":
            for i in T.Parallel(64):
                a[i] = b[i]
        if case == "break":
            for _ in T.serial(2):
                for _ in T.unroll(2, explicit=True):
                    T.loop_break()
        with T.SimtVF():
            for i in T.Parallel(64):
                if case == "global":
                    a[i] = x[i]
                if case == "gather":
                    a[i] = b[places[i]]
                if case == "collision":
                    a[0] += b[i]
                if case == "threads":
                    a[i] = T.get_thread_binding()


kernel(np.zeros(32 if sys.argv[1] == "argument" else 64, F32), sys.argv[1])
