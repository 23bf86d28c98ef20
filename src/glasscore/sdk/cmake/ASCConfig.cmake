# find_package(ASC): the language ASC, and the functions of each file in asc/.
include("${CMAKE_CURRENT_LIST_DIR}/glasscore.cmake")
list(APPEND CMAKE_MODULE_PATH "${GLASSCORE_ROOT}/cmake")

file(GLOB _glasscore_parts "${GLASSCORE_ROOT}/cmake/asc/*.cmake")
foreach(_glasscore_part IN LISTS _glasscore_parts)
    include("${_glasscore_part}")
endforeach()
