"""acl.rt: devices, contexts, streams, events and memory."""

import ctypes
from collections.abc import Callable
from typing import Any

from glasscore.runtime.acl_binding import Float, Int, Out, Pointer, Size, Text, UInt, bind

set_device = bind("aclrtSetDevice", Int)
reset_device = bind("aclrtResetDevice", Int)
get_device = bind("aclrtGetDevice", Out(Int))
get_device_count = bind("aclrtGetDeviceCount", Out(UInt))
get_run_mode = bind("aclrtGetRunMode", Out(Int))
get_soc_name = bind("aclrtGetSocName", returns=Text)
synchronize_device = bind("aclrtSynchronizeDevice")
set_op_wait_timeout = bind("aclrtSetOpWaitTimeout", UInt)
set_op_execute_time_out = bind("aclrtSetOpExecuteTimeOut", UInt)

create_context = bind("aclrtCreateContext", Out(Pointer), Int)
destroy_context = bind("aclrtDestroyContext", Pointer)
set_context = bind("aclrtSetCurrentContext", Pointer)
_get_context = bind("aclrtGetCurrentContext", Out(Pointer))


def get_context(device_id: int = 0) -> Any:
    """Some versions of pyACL take a device, and a thread has one context whatever it is."""
    return _get_context()


create_stream = bind("aclrtCreateStream", Out(Pointer))
create_stream_with_config = bind("aclrtCreateStreamWithConfig", Out(Pointer), UInt, UInt)
destroy_stream = bind("aclrtDestroyStream", Pointer)
destroy_stream_force = bind("aclrtDestroyStreamForce", Pointer)
synchronize_stream = bind("aclrtSynchronizeStream", Pointer)
synchronize_stream_with_timeout = bind("aclrtSynchronizeStreamWithTimeout", Pointer, Int)
stream_query = bind("aclrtStreamQuery", Pointer, Out(Int))
stream_wait_event = bind("aclrtStreamWaitEvent", Pointer, Pointer)

subscribe_report = bind("aclrtSubscribeReport", Size, Pointer)
unsubscribe_report = bind("aclrtUnSubscribeReport", Size, Pointer)
process_report = bind("aclrtProcessReport", Int)
_launch_callback = bind("aclrtLaunchCallback", Pointer, Pointer, Int, Pointer)


def launch_callback(function: Callable[[Any], object], user_data: Any, block_type: int, stream: int) -> int:
    """The function runs before this returns, so nothing need outlive the call."""
    failures = []

    def run(_: object) -> None:
        try:
            function(user_data)
        except BaseException as failure:  # ctypes would only print it
            failures.append(failure)

    callback = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(run)
    status = int(_launch_callback(ctypes.cast(callback, ctypes.c_void_p).value, None, block_type, stream))
    for failure in failures:
        raise failure
    return status


create_event = bind("aclrtCreateEvent", Out(Pointer))
create_event_with_flag = bind("aclrtCreateEventWithFlag", Out(Pointer), UInt)
destroy_event = bind("aclrtDestroyEvent", Pointer)
record_event = bind("aclrtRecordEvent", Pointer, Pointer)
reset_event = bind("aclrtResetEvent", Pointer, Pointer)
synchronize_event = bind("aclrtSynchronizeEvent", Pointer)
query_event = bind("aclrtQueryEvent", Pointer, Out(Int))
query_event_status = bind("aclrtQueryEventStatus", Pointer, Out(Int))
event_elapsed_time = bind("aclrtEventElapsedTime", Out(Float), Pointer, Pointer)

malloc = bind("aclrtMalloc", Out(Pointer), Size, Int)
malloc_align32 = bind("aclrtMallocAlign32", Out(Pointer), Size, Int)
malloc_cached = bind("aclrtMallocCached", Out(Pointer), Size, Int)
malloc_host = bind("aclrtMallocHost", Out(Pointer), Size)
free = bind("aclrtFree", Pointer)
free_host = bind("aclrtFreeHost", Pointer)
mem_flush = bind("aclrtMemFlush", Pointer, Size)
mem_invalidate = bind("aclrtMemInvalidate", Pointer, Size)
get_mem_info = bind("aclrtGetMemInfo", Int, Out(Size), Out(Size))
memcpy = bind("aclrtMemcpy", Pointer, Size, Pointer, Size, Int)
memcpy_async = bind("aclrtMemcpyAsync", Pointer, Size, Pointer, Size, Int, Pointer)
memcpy2d = bind("aclrtMemcpy2d", Pointer, Size, Pointer, Size, Size, Size, Int)
memcpy2d_async = bind("aclrtMemcpy2dAsync", Pointer, Size, Pointer, Size, Size, Size, Int, Pointer)
memset = bind("aclrtMemset", Pointer, Size, Int, Size)
memset_async = bind("aclrtMemsetAsync", Pointer, Size, Int, Size, Pointer)

binary_unload = bind("aclrtBinaryUnLoad", Pointer)
binary_get_function = bind("aclrtBinaryGetFunction", Pointer, Text, Out(Pointer))
kernel_args_init = bind("aclrtKernelArgsInit", Pointer, Out(Pointer))
kernel_args_append = bind("aclrtKernelArgsAppend", Pointer, Pointer, Size, Out(Pointer))
kernel_args_para_update = bind("aclrtKernelArgsParaUpdate", Pointer, Pointer, Pointer, Size)
kernel_args_finalize = bind("aclrtKernelArgsFinalize", Pointer)
_load_binary = bind("aclrtBinaryLoadFromFile", Text, Pointer, Out(Pointer))
_launch = bind("aclrtLaunchKernelWithConfig", Pointer, UInt, Pointer, Pointer, Pointer, Pointer)


def binary_load_from_file(path: str, options: object = ()) -> Any:
    return _load_binary(path, _address_if_given(options))


def launch_kernel_with_config(function: int, blocks: int, stream: int, config: object, arguments: int, _: int) -> int:
    return int(_launch(function, blocks, stream, _address_if_given(config), arguments, None))


def _address_if_given(settings: object) -> int | None:
    """No setting is modelled: the runtime says `unsupported` to any address, and reads none."""
    return id(settings) if settings else None
