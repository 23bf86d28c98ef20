# Kernel libraries: ascendc_library and the functions that configure one.
include("${CMAKE_CURRENT_LIST_DIR}/glasscore.cmake")
include(GNUInstallDirs)

# The kernels are a target of their own, NAME_kernels, which takes only what the ascendc_* functions give it.
function(_glasscore_add_kernels name)
    if(NOT SOC_VERSION)
        message(FATAL_ERROR "${name} needs a chip: set SOC_VERSION, for example to Ascend910B1")
    endif()
    add_library(${name}_kernels OBJECT ${ARGN})
    set(sources ${ARGN})
    list(FILTER sources INCLUDE REGEX "\\.(asc|cce)$")
    set_source_files_properties(${sources} PROPERTIES LANGUAGE CXX)
    set_target_properties(${name}_kernels PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_STANDARD 17)
    target_link_libraries(${name}_kernels PRIVATE host_intf_pub)
    target_compile_definitions(${name}_kernels PRIVATE GLASSCORE_SOC=${SOC_VERSION})
    if(RUN_MODE MATCHES "^(cpu|sim)$")
        target_compile_definitions(${name}_kernels PRIVATE GLASSCORE_RUN_MODE=${RUN_MODE})
    endif()
endfunction()

function(ascendc_library name)
    cmake_parse_arguments(given "STATIC;SHARED" "" "" ${ARGN})
    set(type STATIC)
    if(given_SHARED)
        set(type SHARED)
    endif()
    set(headers "${CMAKE_BINARY_DIR}/include/${name}")
    file(MAKE_DIRECTORY "${headers}")
    _glasscore_add_kernels(${name} ${given_UNPARSED_ARGUMENTS})
    target_compile_definitions(${name}_kernels PRIVATE "GLASSCORE_LAUNCH_HEADERS=${headers}")

    add_library(${name} ${type} $<TARGET_OBJECTS:${name}_kernels>)
    set_target_properties(${name} PROPERTIES
        LINKER_LANGUAGE CXX
        LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib"
        ARCHIVE_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib"
        # As properties, so that the project may still use either form of target_link_libraries.
        LINK_LIBRARIES host_intf_pub
        INTERFACE_LINK_LIBRARIES host_intf_pub
        INTERFACE_INCLUDE_DIRECTORIES "$<BUILD_INTERFACE:${headers}>")
    # Compiling the kernels writes the headers. Ninja waits for that only if a custom target stands between.
    add_custom_target(${name}_headers)
    add_dependencies(${name}_headers ${name}_kernels)
    add_dependencies(${name} ${name}_headers)

    install(TARGETS ${name} DESTINATION "${CMAKE_INSTALL_LIBDIR}")
    install(DIRECTORY "${headers}" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
endfunction()

# One file, NAME.o, for aclrtBinaryLoadFromFile.
function(ascendc_fatbin_library name)
    _glasscore_add_kernels(${name} ${ARGN})
    add_library(${name} SHARED $<TARGET_OBJECTS:${name}_kernels>)
    set_target_properties(${name} PROPERTIES
        LINKER_LANGUAGE CXX
        PREFIX ""
        SUFFIX ".o"
        NO_SONAME ON
        LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/fatbin/${name}"
        LINK_LIBRARIES host_intf_pub
        LINK_OPTIONS "LINKER:-Bsymbolic")
    install(TARGETS ${name} DESTINATION "fatbin/${name}")
endfunction()

function(ascendc_compile_definitions name)
    list(FILTER ARGN EXCLUDE REGEX "^(PRIVATE|PUBLIC|INTERFACE)$")
    target_compile_definitions(${name}_kernels PRIVATE ${ARGN})
endfunction()

function(ascendc_compile_options name)
    list(FILTER ARGN EXCLUDE REGEX "^(PRIVATE|PUBLIC|INTERFACE)$")
    target_compile_options(${name}_kernels PRIVATE ${ARGN})
endfunction()

function(ascendc_include_directories name)
    list(FILTER ARGN EXCLUDE REGEX "^(PRIVATE|PUBLIC|INTERFACE)$")
    target_include_directories(${name}_kernels PRIVATE ${ARGN})
endfunction()
