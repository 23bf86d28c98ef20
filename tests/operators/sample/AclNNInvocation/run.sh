#!/bin/bash
set -e
source "${ASCEND_HOME_PATH:-/usr/local/Ascend/ascend-toolkit/latest}/bin/setenv.bash"
cmake -B build -DCMAKE_SKIP_RPATH=TRUE
cmake --build build
timeout 1 sh -c 'sleep 1.1 && exec build/caller "$@"' - "$@"  # Longer than the limit, as the model often is
