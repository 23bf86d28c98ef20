# As in an old project, this build needs a real install. glasscore goes by op_host/ and op_kernel/ instead.
cmake_minimum_required(VERSION 3.16)
project(opp)
include(${ASCEND_CANN_PACKAGE_PATH}/cmake/config.cmake)
