# What older projects include after project(), in place of find_package(ASC).

if(NOT SOC_VERSION)
    message(FATAL_ERROR "SOC_VERSION is not set; give a model such as Ascend910B1")
endif()
if(RUN_MODE STREQUAL "cpu")
    message(FATAL_ERROR "ascsim does not support RUN_MODE=cpu; with npu or sim it needs no card")
endif()

include("${CMAKE_CURRENT_LIST_DIR}/ASCConfig.cmake")
enable_language(ASC)

if(NOT TARGET host_intf_pub)
    add_library(host_intf_pub INTERFACE)
    target_include_directories(host_intf_pub INTERFACE "${ASCEND_CANN_PACKAGE_PATH}/include")
    target_compile_features(host_intf_pub INTERFACE cxx_std_17)
    target_compile_options(host_intf_pub INTERFACE -fPIC)
endif()
