set(CMAKE_CCE_OUTPUT_EXTENSION .o)
set(CMAKE_CCE_COMPILE_OBJECT "ccec -xcce --cce-aicore-arch=dav-m300 --cce-auto-sync -o <OBJECT> -c <SOURCE>")
set(CMAKE_CCE_LINK_EXECUTABLE "ccec --cce-fatobj-link <OBJECTS> -o <TARGET> -lruntime -lascendcl")
