# A project as it would be for CANN. Only the path says to use ascsim:
#
#     cmake -S examples/cmake -B build/example -DCMAKE_PREFIX_PATH=$PWD/build
#     cmake --build build/example && build/example/scale
#
# With -DRACY=ON the kernel lacks a flag, and the program ends with 1.

cmake_minimum_required(VERSION 3.16)
set(CMAKE_ASC_ARCHITECTURES dav-2201 CACHE STRING "dav-2201 or dav-3510")
option(RACY "Leave out a flag" OFF)

find_package(ASC REQUIRED)
project(scale LANGUAGES ASC CXX)

add_library(kernels SHARED scale.asc)
target_compile_definitions(kernels PRIVATE RACY=$<BOOL:${RACY}>)

add_executable(scale main.cpp)
target_include_directories(scale PRIVATE $ENV{ASCEND_HOME_PATH}/include)
target_link_libraries(scale PRIVATE kernels ascendcl)

enable_testing()
add_test(NAME scale COMMAND scale)
