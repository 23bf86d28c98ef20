# Read after the project() of an operator's caller: its sources go through glasscore's cache, and get line numbers.
include("${CMAKE_CURRENT_LIST_DIR}/glasscore.cmake")
add_compile_definitions(GLASSCORE_HOST)
