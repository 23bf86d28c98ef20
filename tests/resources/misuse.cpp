#include "kernel_operator.h"

using namespace AscendC;

struct Queues {
    __aicore__ Queues()
    {
        pipe.InitBuffer(input, 2, 64);
        pipe.InitBuffer(output, 1, 64);
        pipe.InitBuffer(scratch, 64);
    }

    TPipe pipe;
    TQue<TPosition::VECIN, 1> input;
    TQue<TPosition::VECOUT, 1> output;
    TBuf<> scratch;
};

__global__ __aicore__ void exhausted()
{
    Queues q;
    q.input.EnQue(q.input.AllocTensor<float>());  // <- holder
    q.input.AllocTensor<float>();
    q.input.AllocTensor<float>();  // <- exhausted
}

__global__ __aicore__ void empty()
{
    Queues q;
    q.input.DeQue<float>();  // <- empty
}

__global__ __aicore__ void past_depth()
{
    Queues q;
    for (int i = 0; i < 2; i++) q.input.EnQue(q.input.AllocTensor<float>());  // <- past_depth
}

__global__ __aicore__ void freed_twice()
{
    Queues q;
    auto tensor = q.input.AllocTensor<float>();
    q.input.FreeTensor(tensor);
    q.input.FreeTensor(tensor);  // <- freed_twice
}

__global__ __aicore__ void used_after_free()
{
    Queues q;
    auto tensor = q.input.AllocTensor<float>();
    q.input.FreeTensor(tensor);
    Duplicate(tensor, 1.0F, 8);  // <- used_after_free
}

__global__ __aicore__ void enqueued_after_free()
{
    Queues q;
    auto tensor = q.input.AllocTensor<float>();
    q.input.FreeTensor(tensor);
    q.input.EnQue(tensor);  // <- enqueued_after_free
}

__global__ __aicore__ void wrong_queue()
{
    Queues q;
    q.output.FreeTensor(q.input.AllocTensor<float>());  // <- wrong_queue
}

__global__ __aicore__ void wrong_positions()
{
    Queues q;
    q.input.EnQue<TPosition::VECOUT, TPosition::GM>(q.input.AllocTensor<float>());
    q.input.FreeTensor(q.input.DeQue<float>());  // <- wrong_positions
}

__global__ __aicore__ void frees_tbuf()
{
    Queues q;
    q.input.FreeTensor(q.scratch.Get<float>());  // <- frees_tbuf
}

__global__ __aicore__ void never_dequeued()
{
    Queues q;
    q.input.EnQue(q.input.AllocTensor<float>());  // <- never_dequeued
}

__global__ __aicore__ void never_freed()
{
    Queues q;
    q.input.AllocTensor<float>();  // <- never_freed
}

__global__ __aicore__ void no_buffers()
{
    TQue<TPosition::VECIN, 1> queue;
    queue.AllocTensor<float>();  // <- no_buffers
}

__global__ __aicore__ void tbuf_without_memory()
{
    TBuf<> buf;
    Duplicate(buf.Get<float>(), 1.0F, 8);  // <- tbuf_without_memory
}

__global__ __aicore__ void pool_without_memory()
{
    TBufPool<TPosition::VECCALC> pool;
    TBuf<> buf;
    pool.InitBuffer(buf, 32);  // <- pool_without_memory
}

__global__ __aicore__ void too_many_buffers()
{
    TPipe pipe;
    TBuf<> bufs[65];
    for (auto& buf : bufs) pipe.InitBuffer(buf, 32);  // <- too_many_buffers
}

__global__ __aicore__ void too_many_events()
{
    TPipe pipe;
    TQue<TPosition::VECIN, 1> queues[9];
    for (auto& queue : queues) {
        pipe.InitBuffer(queue, 1, 32);
        queue.FreeTensor(queue.AllocTensor<float>());  // <- too_many_events
    }
}

__global__ __aicore__ void ids_never_released()
{
    TPipe pipe;
    for (int i = 0; i < 9; i++) pipe.AllocEventID<HardEvent::V_S>();  // <- ids_never_released
}

__global__ __aicore__ void two_pipes()
{
    Queues first;
    TPipe second;
    TBuf<> buf;
    second.InitBuffer(buf, 32);  // <- two_pipes
}

__global__ __aicore__ void get_too_much()
{
    Queues q;
    q.scratch.Get<float>(64);  // <- get_too_much
}

__global__ __aicore__ void count_wraps()
{
    Queues q;
    q.pipe.InitBuffer(q.input, q.scratch.Get<float>().GetSize() + 241, 32);  // <- count_wraps
}

__global__ __aicore__ void ub_full(bool used)
{
    TPipe pipe;
    TQue<TPosition::VECIN, 1> tiles;
    TBuf<> sums, later;
    pipe.InitBuffer(tiles, 2, 64 * 1024);
    pipe.InitBuffer(sums, 65 * 1024);  // <- ub_full
    pipe.InitBuffer(later, 1024);
    if (used) Duplicate(sums.Get<float>(), 1.0F, 8);
}

__global__ __aicore__ void pool_full()
{
    TPipe pipe;
    TBufPool<TPosition::VECCALC> pool;
    TBuf<> buf;
    pipe.InitBufPool(pool, 64);
    pool.InitBuffer(buf, 65);  // <- pool_full
}

__global__ __aicore__ void static_past_end()
{
    LocalTensor<float> tensor(TPosition::VECCALC, 192 * 1024 - 32, 9);  // <- static_past_end
}
