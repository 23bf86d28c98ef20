cmake_minimum_required(VERSION 3.19)
project(top5 LANGUAGES CXX)

find_package(ASC REQUIRED)

npu_op_package(top5 TYPE SHARED)
npu_op_library(top5_tiling TILING op_host/top_five.cpp)
npu_op_kernel_library(top5_kernels SRC_BASE ${CMAKE_CURRENT_SOURCE_DIR}/op_kernel TILING_LIBRARY top5_tiling)
npu_op_package_add(top5 LIBRARY top5_tiling top5_kernels)
