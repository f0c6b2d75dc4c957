/* shmem.h - in place of the library for copies between devices, which every kernel that TileLang
 * generates includes. There is only one device here, so a kernel that uses it is unsupported. */
