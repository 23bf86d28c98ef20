#!/bin/bash
SOC_VERSION=Ascend310B1
RUN_MODE=$1
cmake -B build -DASCEND_RUN_MODE=$RUN_MODE
cmake --build build
python3 scripts/gen_data.py
build/demo_$RUN_MODE
python3 scripts/verify_result.py output/y.bin output/golden.bin
