#!/bin/bash
clear
declare -A VersionMap
VersionMap["ascend910"]="Ascend910A"
FILE_NAME=$1
SOC_VERSION=$2
CORE_TYPE=$3
RUN_MODE=$4
[ "${VersionMap[$SOC_VERSION]} $CORE_TYPE $RUN_MODE" = "Ascend910A AiCore npu" ] || exit 1
python3 scripts/gen_data.py
ccec -x cce $FILE_NAME.cpp -x c++ main.cpp --cce-aicore-arch=dav-c100 -mllvm -cce-aicore-record-overflow=false \
    -I$ASCEND_HOME_DIR/compiler/tikcpp/tikcfw -I$ASCEND_HOME_DIR/acllib/include -L$ASCEND_HOME_DIR/atc/lib64 \
    -O2 -std=c++17 -lruntime -lascendcl -o demo
./demo
md5sum output/*.bin
