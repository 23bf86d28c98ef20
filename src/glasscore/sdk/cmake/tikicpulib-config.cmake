# CPU debugging: a target tikicpulib::CHIP for each chip.
include("${CMAKE_CURRENT_LIST_DIR}/glasscore.cmake")
include("${GLASSCORE_ROOT}/cmake/chips.cmake")

# The project's own spelling gets a target too, so that a wrong name is explained and not just missing.
foreach(_chip IN LISTS GLASSCORE_CHIPS SOC_VERSION ASCEND_PRODUCT_TYPE product_type)
    if(_chip MATCHES "^[A-Za-z0-9_-]+$" AND NOT TARGET tikicpulib::${_chip})
        add_library(tikicpulib::${_chip} INTERFACE IMPORTED)
        set_target_properties(tikicpulib::${_chip} PROPERTIES
            INTERFACE_COMPILE_DEFINITIONS
                "GLASSCORE_SOC=${_chip};GLASSCORE_RUN_MODE=cpu;ASCENDC_CPU_DEBUG=1;__CCE_KT_TEST__=1"
            INTERFACE_COMPILE_FEATURES cxx_std_17
            INTERFACE_LINK_LIBRARIES host_intf_pub)
    endif()
endforeach()
