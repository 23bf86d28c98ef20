# The toolchain file under which `glasscore run` builds the caller of an operator. See caller_project.cmake.
get_property(_glasscore_probing GLOBAL PROPERTY IN_TRY_COMPILE)
if(NOT _glasscore_probing)
    set(CMAKE_PROJECT_INCLUDE "${CMAKE_CURRENT_LIST_DIR}/caller_project.cmake")
    # glasscore has compiled with this compiler already, and CMake's probes take longer than a cached build.
    set(CMAKE_C_COMPILER_FORCED TRUE)
    set(CMAKE_CXX_COMPILER_FORCED TRUE)
endif()
