cmake_minimum_required(VERSION 3.20)
project(glasscore LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()
option(GLASSCORE_WERROR "Treat compiler warnings as errors" OFF)

find_package(Threads REQUIRED)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS device/*.cpp)
add_library(glasscore SHARED ${sources})
target_include_directories(glasscore PRIVATE device device/include)
# Contraction would fuse a multiply and an add that the chip rounds separately.
target_compile_options(glasscore PRIVATE
    -Wall -Wextra -ffp-contract=off -fno-strict-aliasing -fno-math-errno -fno-trapping-math -fno-plt -ftree-vectorize
    $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic> $<$<BOOL:${GLASSCORE_WERROR}>:-Werror>)
# As NumPy does, assume SSE4.2, which takes the maximum of a vector clock in two instructions.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    target_compile_options(glasscore PRIVATE -msse4.2)
endif()
target_link_libraries(glasscore PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(glasscore PRIVATE LINKER:-Bsymbolic-functions LINKER:--no-undefined LINKER:-z,nodelete)
set_target_properties(glasscore PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib)

install(TARGETS glasscore LIBRARY DESTINATION glasscore/_device/lib)
install(DIRECTORY device/include DESTINATION glasscore/_device)
