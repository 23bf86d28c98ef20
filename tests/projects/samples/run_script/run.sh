#!/bin/bash
SOC_VERSION=Ascend310P3
VERSION_LIST="Ascend310P3 Ascend910B1 Ascend910B4"
while [ $# -gt 0 ]; do
    case "$1" in
    -r | --run-mode) RUN_MODE=$2 ;;
    -v | --soc-version) SOC_VERSION=$2 ;;
    esac
    shift 2
done
source $ASCEND_INSTALL_PATH/bin/setenv.bash
set -e
rm -rf build out input output
cmake -B build -DRUN_MODE=$RUN_MODE -DSOC_VERSION=$SOC_VERSION -DASCEND_CANN_PACKAGE_PATH=$ASCEND_HOME_PATH \
    -DCMAKE_INSTALL_PREFIX=out
cmake --build build
cmake --install build
mkdir input output
python3 scripts/gen_data.py
LD_LIBRARY_PATH=out/lib:out/lib64 out/bin/demo
python3 scripts/verify_result.py output/y.bin output/golden.bin
