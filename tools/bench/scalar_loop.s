; A xorshift generator and the sum of its values; bench.c has the same loop in C.
.set TRIPS, 1
.param out, u64[1]
.code aiv
    %x = 1
    %sum = 0
.for %i, 0, TRIPS
    shl %t, %x, 13
    xor %x, %x, %t
    shr.u64 %t, %x, 7
    xor %x, %x, %t
    shl %t, %x, 17
    xor %x, %x, %t
    add %sum, %sum, %x
.end
    st.u64 %sum, %out
