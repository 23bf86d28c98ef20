"""acl.mdl: whole models."""

import ctypes
import os
from typing import Any

from glasscore.runtime.acl_binding import Int64, Out, Pointer, Size, Text, UInt, bind

_LONGEST = 128  # Each of acl_mdl.h's limits


class _Dims(ctypes.Structure):
    _fields_ = (("name", ctypes.c_char * _LONGEST), ("count", Size), ("dims", Int64 * _LONGEST))

    def as_dict(self) -> dict[str, Any]:
        return {"name": os.fsdecode(self.name), "dimCount": self.count, "dims": self.dims[: self.count]}


class _Batches(ctypes.Structure):
    _fields_ = (("count", Size), ("batches", Size * _LONGEST))

    def as_dict(self) -> dict[str, Any]:
        return {"batchCount": self.count, "batch": self.batches[: self.count]}


query_size = bind("aclmdlQuerySize", Text, Out(Size), Out(Size))
query_size_from_mem = bind("aclmdlQuerySizeFromMem", Pointer, Size, Out(Size), Out(Size))
load_from_file = bind("aclmdlLoadFromFile", Text, Out(UInt))
load_from_mem = bind("aclmdlLoadFromMem", Pointer, Size, Out(UInt))
load_from_file_with_mem = bind("aclmdlLoadFromFileWithMem", Text, Out(UInt), Pointer, Size, Pointer, Size)
load_from_mem_with_mem = bind("aclmdlLoadFromMemWithMem", Pointer, Size, Out(UInt), Pointer, Size, Pointer, Size)
unload = bind("aclmdlUnload", UInt)
execute = bind("aclmdlExecute", UInt, Pointer, Pointer)
execute_async = bind("aclmdlExecuteAsync", UInt, Pointer, Pointer, Pointer)

create_dataset = bind("aclmdlCreateDataset", returns=Pointer)
destroy_dataset = bind("aclmdlDestroyDataset", Pointer)
get_dataset_num_buffers = bind("aclmdlGetDatasetNumBuffers", Pointer, returns=Size)
get_dataset_buffer = bind("aclmdlGetDatasetBuffer", Pointer, Size, returns=Pointer)
_add_dataset_buffer = bind("aclmdlAddDatasetBuffer", Pointer, Pointer)


def add_dataset_buffer(dataset: int, buffer: int) -> tuple[int, int]:
    return dataset, _add_dataset_buffer(dataset, buffer)


create_desc = bind("aclmdlCreateDesc", returns=Pointer)
destroy_desc = bind("aclmdlDestroyDesc", Pointer)
get_desc = bind("aclmdlGetDesc", Pointer, UInt)
get_num_inputs = bind("aclmdlGetNumInputs", Pointer, returns=Size)
get_num_outputs = bind("aclmdlGetNumOutputs", Pointer, returns=Size)
get_input_size_by_index = bind("aclmdlGetInputSizeByIndex", Pointer, Size, returns=Size)
get_output_size_by_index = bind("aclmdlGetOutputSizeByIndex", Pointer, Size, returns=Size)
get_input_name_by_index = bind("aclmdlGetInputNameByIndex", Pointer, Size, returns=Text)
get_output_name_by_index = bind("aclmdlGetOutputNameByIndex", Pointer, Size, returns=Text)
get_input_format = bind("aclmdlGetInputFormat", Pointer, Size)
get_output_format = bind("aclmdlGetOutputFormat", Pointer, Size)
get_input_data_type = bind("aclmdlGetInputDataType", Pointer, Size)
get_output_data_type = bind("aclmdlGetOutputDataType", Pointer, Size)
get_input_dims = get_input_dims_v2 = bind("aclmdlGetInputDims", Pointer, Size, Out(_Dims, _Dims.as_dict))
get_output_dims = get_cur_output_dims = bind("aclmdlGetOutputDims", Pointer, Size, Out(_Dims, _Dims.as_dict))
get_input_index_by_name = bind("aclmdlGetInputIndexByName", Pointer, Text, Out(Size))
get_output_index_by_name = bind("aclmdlGetOutputIndexByName", Pointer, Text, Out(Size))
get_dynamic_batch = bind("aclmdlGetDynamicBatch", Pointer, Out(_Batches, _Batches.as_dict))
get_input_dynamic_gear_count = bind("aclmdlGetInputDynamicGearCount", Pointer, Size, Out(Size))
