# A project of the kind that came before find_package(ASC).
cmake_minimum_required(VERSION 3.16)
project(older CXX)

set(SOC_VERSION Ascend910B4)
include($ENV{ASCEND_HOME_PATH}/tools/tikcpp/ascendc_kernel_cmake/ascendc.cmake)

ascendc_library(kernels STATIC kernel.cpp)
ascendc_compile_definitions(kernels PRIVATE -DHAVE_WORKSPACE -DHAVE_TILING)
ascendc_compile_options(kernels PRIVATE -DOFFSET=100 -forward-options-to-host-compiler -DHOST_ONLY)

add_executable(older main.cpp)
target_link_libraries(older PRIVATE host_intf_pub kernels)
