; A thousand adds of 64 repeats, each setting its mask as the tensor API does, for the rows bank-a2-*.
.set SRC0, 0
.set SRC1, 0x10100
.set DST, 0x10100
.set SRC0_BLK, 1
.set SRC0_REP, 8

.code aiv
.for %i, 0, 1000
    set_vector_mask 0, -1
    vadd.f32 DST, SRC0, SRC1, repeat=64, src0_blk=SRC0_BLK, src0_rep=SRC0_REP
.end
