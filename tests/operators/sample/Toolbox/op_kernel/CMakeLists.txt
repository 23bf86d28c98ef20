add_ops_compile_options(Affine OPTIONS -DQUEUE_DEPTH=2)
if(ENABLE_TRACE)
    add_ops_compile_options(ALL OPTIONS -DQUEUE_DEPTH=none)
endif()
