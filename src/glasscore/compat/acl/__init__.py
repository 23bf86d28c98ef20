"""pyACL's names, over glasscore's ACL library."""

from glasscore.runtime.acl_binding import Int, Int64, Items, Out, Pointer, Size, Text, UInt, bind

from . import mdl as mdl
from . import op as op
from . import rt as rt
from . import util as util

_init = bind("aclInit", Text)


def init(config_path: str | None = None) -> int:
    return int(_init(config_path or None))


finalize = bind("aclFinalize")
get_version = bind("aclrtGetVersion", Out(Int), Out(Int), Out(Int))
get_soc_name = bind("aclrtGetSocName", returns=Text)
get_recent_err_msg = bind("aclGetRecentErrMsg", returns=Text)
get_device_capability = bind("aclGetDeviceCapability", UInt, Int, Out(Int64))
data_type_size = bind("aclDataTypeSize", Int, returns=Size)

create_data_buffer = bind("aclCreateDataBuffer", Pointer, Size, returns=Pointer)
destroy_data_buffer = bind("aclDestroyDataBuffer", Pointer)
update_data_buffer = bind("aclUpdateDataBuffer", Pointer, Pointer, Size)
get_data_buffer_addr = bind("aclGetDataBufferAddr", Pointer, returns=Pointer)
get_data_buffer_size = get_data_buffer_size_v2 = bind("aclGetDataBufferSizeV2", Pointer, returns=Size)

create_tensor_desc = bind("aclCreateTensorDesc", Int, Items(Int64), Int, returns=Pointer)
destroy_tensor_desc = bind("aclDestroyTensorDesc", Pointer, returns=None)
get_tensor_desc_type = bind("aclGetTensorDescType", Pointer)
get_tensor_desc_format = bind("aclGetTensorDescFormat", Pointer)
get_tensor_desc_size = bind("aclGetTensorDescSize", Pointer, returns=Size)
get_tensor_desc_element_count = bind("aclGetTensorDescElementCount", Pointer, returns=Size)
get_tensor_desc_num_dims = bind("aclGetTensorDescNumDims", Pointer, returns=Size)
get_tensor_desc_dim = bind("aclGetTensorDescDim", Pointer, Size, returns=Int64)
get_tensor_desc_dim_v2 = bind("aclGetTensorDescDimV2", Pointer, Size, Out(Int64))
get_tensor_desc_name = bind("aclGetTensorDescName", Pointer, returns=Text)
set_tensor_desc_name = bind("aclSetTensorDescName", Pointer, Text, returns=None)
set_tensor_shape = bind("aclSetTensorShape", Pointer, Items(Int64))
set_tensor_format = bind("aclSetTensorFormat", Pointer, Int)
set_tensor_origin_shape = bind("aclSetTensorOriginShape", Pointer, Items(Int64))
set_tensor_origin_format = bind("aclSetTensorOriginFormat", Pointer, Int)
set_tensor_const = bind("aclSetTensorConst", Pointer, Pointer, Size)
set_tensor_place_ment = bind("aclSetTensorPlaceMent", Pointer, Int)
set_tensor_dynamic_input = bind("aclSetTensorDynamicInput", Pointer, Text)
set_compile_opt = bind("aclSetCompileopt", Int, Text)

_set_shape_range = bind("aclSetTensorShapeRange", Pointer, Size, Items(Int64, counted=False))


def set_tensor_shape_range(description: int, ranges: list[list[int]]) -> int:
    return int(_set_shape_range(description, len(ranges), [bound for low, high in ranges for bound in (low, high)]))


def __getattr__(name: str) -> object:
    return util.lacking("acl", name, ("media", "himpi", "prof", "blas", "fv", "tdt"))
