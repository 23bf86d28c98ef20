# What the tree's CMake packages share. It may be read before project().
get_filename_component(GLASSCORE_ROOT "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(GLASSCORE_ROOT "${GLASSCORE_ROOT}" DIRECTORY)
set(GLASSCORE_ROOT "${GLASSCORE_ROOT}" CACHE INTERNAL "The root of glasscore's tree")

if(NOT TARGET host_intf_pub)
    # Kernels need rewriting before a C++ compiler takes them. The launcher does it for targets with our macros.
    get_property(_glasscore_launcher GLOBAL PROPERTY RULE_LAUNCH_COMPILE)
    set_property(GLOBAL PROPERTY RULE_LAUNCH_COMPILE "\"${GLASSCORE_ROOT}/libexec/compile\" ${_glasscore_launcher}")

    get_filename_component(_glasscore_library "${GLASSCORE_ROOT}/lib64/libglasscore.so" REALPATH)
    get_filename_component(_glasscore_library_dir "${_glasscore_library}" DIRECTORY)
    add_library(host_intf_pub INTERFACE IMPORTED GLOBAL)
    set_target_properties(host_intf_pub PROPERTIES
        INTERFACE_COMPILE_DEFINITIONS GLASSCORE_HOST
        # The second is for editors, which need some chip's sizes. A build takes those of its own chip.
        INTERFACE_INCLUDE_DIRECTORIES "${GLASSCORE_ROOT}/include;${GLASSCORE_ROOT}/editor"
        INTERFACE_LINK_DIRECTORIES "${GLASSCORE_ROOT}/lib64"
        INTERFACE_LINK_LIBRARIES "glasscore;pthread;dl"
        # Unlike CMake's own run path, this one survives `cmake --install`.
        INTERFACE_LINK_OPTIONS "LINKER:-rpath,${_glasscore_library_dir}")
endif()
