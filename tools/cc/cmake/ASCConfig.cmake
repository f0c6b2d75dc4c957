# find_package(ASC): the language ASC and the functions that go with it, with ascsim for CANN.

get_filename_component(_ascsim_modules "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(ASCSIM_HOME "${_ascsim_modules}" DIRECTORY)
list(APPEND CMAKE_MODULE_PATH "${_ascsim_modules}")

# Projects find headers and libraries by these, and must not mix a real CANN's with ours.
set(ENV{ASCEND_HOME_PATH} "${ASCSIM_HOME}/cann")
set(ASCEND_CANN_PACKAGE_PATH "${ASCSIM_HOME}/cann")
link_directories("${ASCSIM_HOME}/cann/lib64")

# ascendc_library(NAME STATIC|SHARED SOURCE...): the sources are Ascend C whatever their endings,
# and the library's users get a header aclrtlaunch_KERNEL.h for each kernel.
function(ascendc_library name type)
    string(TOUPPER "${type}" type)
    if(NOT type MATCHES "^(STATIC|SHARED)$")
        message(FATAL_ERROR "ascendc_library(${name}): the type is STATIC or SHARED, not ${type}")
    endif()
    set(launchers "${CMAKE_BINARY_DIR}/include/${name}")
    file(MAKE_DIRECTORY "${launchers}")

    # Compiling writes those headers, so the objects are a target that users wait for.
    set(objects ${name}_objects)
    set_source_files_properties(${ARGN} PROPERTIES LANGUAGE ASC)
    add_library(${objects} OBJECT ${ARGN})
    set_target_properties(${objects} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_compile_definitions(${objects} PRIVATE
        "GEN_ACLRT=${launchers}" $<TARGET_PROPERTY:${name},COMPILE_DEFINITIONS>)
    target_compile_options(${objects} PRIVATE $<TARGET_PROPERTY:${name},COMPILE_OPTIONS>)
    target_include_directories(${objects} PRIVATE $<TARGET_PROPERTY:${name},INCLUDE_DIRECTORIES>)
    if(SOC_VERSION)
        target_compile_options(${objects} PRIVATE --npu-soc=${SOC_VERSION})
    endif()
    add_custom_target(${name}_launchers DEPENDS $<TARGET_OBJECTS:${objects}>)
    add_dependencies(${name}_launchers ${objects})

    add_library(${name} ${type} $<TARGET_OBJECTS:${objects}>)
    add_dependencies(${name} ${name}_launchers)
    set_target_properties(${name} PROPERTIES LINKER_LANGUAGE ASC)
    target_include_directories(${name} INTERFACE "$<BUILD_INTERFACE:${launchers}>"
        "$<BUILD_INTERFACE:${ASCEND_CANN_PACKAGE_PATH}/include>")
    target_link_libraries(${name} INTERFACE ascendcl)
    target_link_directories(${name} INTERFACE "$<BUILD_INTERFACE:${ASCEND_CANN_PACKAGE_PATH}/lib64>")
    if(TARGET host_intf_pub)
        set_target_properties(${name} PROPERTIES
            ARCHIVE_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib"
            LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib")
    endif()

    include(GNUInstallDirs)
    install(TARGETS ${name} DESTINATION "${CMAKE_INSTALL_LIBDIR}")
    install(DIRECTORY "${launchers}" DESTINATION include)
endfunction()

function(ascendc_compile_definitions name scope)
    target_compile_definitions(${name} ${scope} ${ARGN})
endfunction()

function(ascendc_include_directories name scope)
    target_include_directories(${name} ${scope} ${ARGN})
endfunction()

# The options are for the kernels, but for those after -forward-options-to-host-compiler.
function(ascendc_compile_options name scope)
    list(JOIN ARGN " " options)
    string(REPLACE "SHELL:" "" options "${options}")
    string(REPLACE "-forward-options-to-host-compiler" "-Xhost-start" options "${options}")
    target_compile_options(${name} ${scope}
        "SHELL:$<$<COMPILE_LANGUAGE:ASC>:-Xaicore-start ${options} -Xhost-end>")
endfunction()

function(ascendc_fatbin_library)
    message(FATAL_ERROR "ascsim does not support ascendc_fatbin_library; use ascendc_library")
endfunction()

function(npu_op_package)
    message(FATAL_ERROR "ascsim builds no operator packages; give the project to `ascsim run`")
endfunction()
