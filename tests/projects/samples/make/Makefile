demo: scale.cpp main.cpp
	bisheng -x asc $^ --npu-arch=dav-2002 -o $@
