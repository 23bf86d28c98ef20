cmake_minimum_required(VERSION 3.16)
project(scale CXX)
include(/usr/local/Ascend/ascend-toolkit/latest/compiler/tikcpp/ascendc_kernel_cmake/ascendc.cmake)

ascendc_fatbin_library(kernels scale.cpp)
add_executable(by_handle main.cpp)
target_compile_definitions(by_handle PRIVATE USE_BINARY)
target_link_libraries(by_handle PRIVATE host_intf_pub)

ascendc_library(archive STATIC scale.cpp)
add_executable(by_header main.cpp)
target_compile_definitions(by_header PRIVATE USE_LAUNCH_HEADER)
target_link_libraries(by_header PRIVATE archive)
