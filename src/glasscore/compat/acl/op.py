"""acl.op: single operators, called by their type."""

import ctypes
from collections.abc import Sequence

from glasscore.runtime.acl_binding import Byte, Float, Int, Int64, Items, Out, Pointer, Size, Text, bind

from . import util

_DESCRIPTIONS, _BUFFERS = Items(Pointer), Items(Pointer, counted=False)
_SIGNATURE = (Text, _DESCRIPTIONS, _DESCRIPTIONS, Pointer)
_CALL = (Text, _DESCRIPTIONS, _BUFFERS, _DESCRIPTIONS, _BUFFERS, Pointer)

set_model_dir = bind("aclopSetModelDir", Text)
load = bind("aclopLoad", Pointer, Size)

create_attr = bind("aclopCreateAttr", returns=Pointer)
destroy_attr = bind("aclopDestroyAttr", Pointer, returns=None)
set_attr_bool = bind("aclopSetAttrBool", Pointer, Text, Byte)
set_attr_int = bind("aclopSetAttrInt", Pointer, Text, Int64)
set_attr_float = bind("aclopSetAttrFloat", Pointer, Text, Float)
set_attr_string = bind("aclopSetAttrString", Pointer, Text, Text)
set_attr_data_type = bind("aclopSetAttrDataType", Pointer, Text, Int)
set_attr_list_bool = bind("aclopSetAttrListBool", Pointer, Text, Items(Byte))
set_attr_list_int = bind("aclopSetAttrListInt", Pointer, Text, Items(Int64))
set_attr_list_float = bind("aclopSetAttrListFloat", Pointer, Text, Items(Float))
set_attr_list_string = bind("aclopSetAttrListString", Pointer, Text, Items(Text))
set_attr_list_data_type = bind("aclopSetAttrListDataType", Pointer, Text, Items(Int))
_set_lists = bind("aclopSetAttrListListInt", Pointer, Text, Items(Int), Items(Pointer, counted=False))


def set_attr_list_list_int(attributes: int, name: str, values: Sequence[Sequence[int]]) -> int:
    arrays = [(Int64 * len(items))(*items) for items in values]
    return int(_set_lists(attributes, name, [*map(len, arrays)], [*map(ctypes.addressof, arrays)]))


execute = bind("aclopExecute", *_CALL, Pointer)
execute_v2 = bind("aclopExecuteV2", *_CALL, Pointer)
cast = bind("aclopCast", Pointer, Pointer, Pointer, Pointer, Byte, Pointer)
create_handle = bind("aclopCreateHandle", *_SIGNATURE, Out(Pointer))
destroy_handle = bind("aclopDestroyHandle", Pointer, returns=None)
execute_with_handle = bind("aclopExecWithHandle", Pointer, Items(Pointer), Items(Pointer), Pointer)
infer_shape = bind("aclopInferShape", Text, _DESCRIPTIONS, _BUFFERS, Int, _BUFFERS, Pointer)

compile = bind("aclopCompile", *_SIGNATURE, Int, Int, Text)
compile_and_execute = bind("aclopCompileAndExecute", *_CALL, Int, Int, Text, Pointer)
compile_and_execute_v2 = bind("aclopCompileAndExecuteV2", *_CALL, Int, Int, Text, Pointer)


def __getattr__(name: str) -> object:
    return util.lacking("acl.op", name, ("create_kernel", "register_compile_func", "set_kernel_args", "update_params"))
