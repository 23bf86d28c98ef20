cmake_minimum_required(VERSION 3.16)
project(caller CXX)

set(package $ENV{DDK_PATH}/opp/vendors/customize/op_api)
add_executable(caller main.cpp)
target_compile_options(caller PRIVATE -std=c++11)
target_include_directories(caller PRIVATE $ENV{DDK_PATH}/include ${package}/include)
target_link_directories(caller PRIVATE $ENV{NPU_HOST_LIB} ${package}/lib)
target_link_libraries(caller PRIVATE ascendcl cust_opapi nnopbase)
