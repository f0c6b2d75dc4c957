# Run once for each build directory, when the language is first enabled.

if(NOT CMAKE_ASC_COMPILER)
    set(CMAKE_ASC_COMPILER "${ASCSIM_HOME}/cann/bin/bisheng" CACHE FILEPATH "The ASC compiler")
endif()
if(NOT CMAKE_ASC_SOURCE_FILE_EXTENSIONS)
    set(CMAKE_ASC_SOURCE_FILE_EXTENSIONS asc)
endif()
set(CMAKE_ASC_COMPILER_ENV_VAR ASC)
find_program(CMAKE_AR ar)
find_program(CMAKE_RANLIB ranlib)
configure_file("${CMAKE_CURRENT_LIST_DIR}/CMakeASCCompiler.cmake.in"
    "${CMAKE_PLATFORM_INFO_DIR}/CMakeASCCompiler.cmake" @ONLY)
