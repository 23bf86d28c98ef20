# Lets a project's C++ sources use ACL too, and enables ASC for a project that has begun without it.
include_directories(SYSTEM "${GLASSCORE_ROOT}/include" "${GLASSCORE_ROOT}/editor")
link_directories("${GLASSCORE_ROOT}/lib64")
if(PROJECT_NAME)
    enable_language(ASC)
endif()
