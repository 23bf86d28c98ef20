cmake_minimum_required(VERSION 3.16)
list(APPEND CMAKE_MODULE_PATH ${CMAKE_SOURCE_DIR}/modules)
project(scale LANGUAGES CCE)
add_executable(demo_${ASCEND_RUN_MODE} scale.cpp main.cpp)
