#include "kernel_operator.h"

using namespace AscendC;

constexpr uint32_t TILE = 64, BYTES = TILE * sizeof(float), TILES = 6;
using In = TQue<TPosition::VECIN, 1>;
using Out = TQue<TPosition::VECOUT, 1>;

template <typename T>
__aicore__ GlobalTensor<T> Gm(GM_ADDR address)
{
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer((__gm__ T*)address);
    return tensor;
}

__aicore__ void AddOne(In& in, Out& out, GM_ADDR x, GM_ADDR y, uint32_t first, uint32_t end)
{
    for (uint32_t at = first * TILE; at < end * TILE; at += TILE) {
        auto a = in.AllocTensor<float>();
        DataCopy(a, Gm<float>(x)[at], TILE);
        in.EnQue(a);
        a = in.DeQue<float>();
        auto b = out.AllocTensor<float>();
        Adds(b, a, 1.0F, TILE);
        in.FreeTensor(a);
        out.EnQue(b);
        b = out.DeQue<float>();
        DataCopy(Gm<float>(y)[at], b, TILE);
        out.FreeTensor(b);
    }
}

__global__ __aicore__ void double_buffered(GM_ADDR x, GM_ADDR y)
{
    TPipe pipe;
    In in;
    Out out;
    pipe.InitBuffer(in, 2, BYTES);
    pipe.InitBuffer(out, 2, BYTES);
    AddOne(in, out, x, y, 0, TILES);
}

__global__ __aicore__ void placed_by_address(GM_ADDR x, GM_ADDR y)
{
    TPipe pipe;
    In in;
    Out out;
    pipe.InitBuffer(in, Std::make_tuple(0, BYTES), Std::make_tuple(4096, BYTES));
    pipe.InitBuffer(out, Std::make_tuple(2048, BYTES));
    AddOne(in, out, x, y, 0, TILES);
}

__global__ __aicore__ void reset_each_tile(GM_ADDR x, GM_ADDR y)
{
    TPipe pipe;
    for (uint32_t i = 0; i < 40 * TILES; i++) {
        In in;
        Out out;
        pipe.InitBuffer(in, 2, 32 * 1024);
        pipe.InitBuffer(out, 2, 32 * 1024);
        AddOne(in, out, x, y, i % TILES, i % TILES + 1);
        PipeBarrier<PIPE_ALL>();
        pipe.Reset();
    }
}

__global__ __aicore__ void shared_pools(GM_ADDR x, GM_ADDR y)
{
    TPipe pipe;
    TBufPool<TPosition::VECCALC> pools[2];
    pipe.InitBufPool(pools[0], 128 * 1024);
    pipe.InitBufPool(pools[1], 128 * 1024, pools[0]);
    for (uint32_t i = 0; i < TILES; i++) {
        In in;
        Out out;
        pools[i % 2].InitBuffer(in, 1, 64 * 1024);
        pools[i % 2].InitBuffer(out, 1, 64 * 1024);
        AddOne(in, out, x, y, i, i + 1);
        pools[i % 2].Reset();
    }
}

class OwnPool {
public:
    template <class T>
    __aicore__ void InitBuffer(T& que, uint8_t num, uint32_t len)
    {
        const TBufHandle handle = GetBufHandle(GetCurBufSize());
        que.InitStartBufHandle(handle, num, len);
        for (uint8_t i = 0; i < num; i++) que.InitBufHandle(this, i, handle, GetCurAddr() + 2 * i * len, len);
        SetCurAddr(GetCurAddr() + 2 * num * len);
        SetCurBufSize(GetCurBufSize() + num);
    }

    EXTERN_IMPL_BUFPOOL(OwnPool, TPosition::VECCALC, 8);
};

__global__ __aicore__ void custom_pool(GM_ADDR x, GM_ADDR y)
{
    TPipe pipe;
    OwnPool pool;
    In in;
    Out out;
    pipe.InitBufPool(pool, 8 * BYTES);
    pool.InitBuffer(in, 2, BYTES);
    pool.InitBuffer(out, 2, BYTES);
    AddOne(in, out, x, y, 0, TILES);
    pool.Reset();
}

__global__ __aicore__ void in_place(GM_ADDR x, GM_ADDR y)
{
    TPipe pipe;
    TQue<TPosition::VECIN, 0> in;
    TQue<TPosition::VECOUT, 0> out;
    pipe.InitBuffer(in, 2, BYTES);
    pipe.InitBuffer(out, 1, BYTES);
    LocalTensor<float> a, b;
    for (uint32_t at = 0; at < TILES * TILE; at += TILE) {
        in.AllocTensor(a);
        DataCopy(a, Gm<float>(x)[at], TILE);
        in.EnQue(a);
        in.DeQue(a);
        out.AllocTensor(b);
        Adds(b, a, 1.0F, TILE);
        in.FreeTensor(a);
        out.EnQue(b);
        out.DeQue(b);
        DataCopy(Gm<float>(y)[at], b, TILE);
        out.FreeTensor(b);
    }
}

__global__ __aicore__ void bound_queue(GM_ADDR x, GM_ADDR y)
{
    TPipe pipe;
    TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> queue;
    pipe.InitBuffer(queue, 2, BYTES);
    for (uint32_t at = 0; at < TILES * TILE; at += TILE) {
        auto a = queue.AllocTensor<float>();
        DataCopy(a, Gm<float>(x)[at], TILE);
        queue.EnQue<TPosition::GM, TPosition::VECIN>(a);
        a = queue.DeQue<TPosition::GM, TPosition::VECIN, float>();
        Adds(a, a, 1.0F, TILE);
        queue.EnQue<TPosition::VECOUT, TPosition::GM>(a);
        a = queue.DeQue<TPosition::VECOUT, TPosition::GM, float>();
        DataCopy(Gm<float>(y)[at], a, TILE);
        queue.FreeTensor(a);
    }
}

__global__ __aicore__ void static_tensors(GM_ADDR x, GM_ADDR y)
{
    SetAtomicAdd<float>();
    InitSocState();
    LocalMemAllocator<Hardware::UB> allocator;
    auto a = allocator.Alloc<float, TILES * TILE>();
    LocalTensor<float> b(TPosition::VECOUT, allocator.GetCurAddr(), TILES * TILE);
    DataCopy(a, Gm<float>(x), a.GetSize());
    TQueSync<PIPE_MTE2, PIPE_V> loaded;
    loaded.SetFlag(0);
    loaded.WaitFlag(0);
    Adds(b, a, 1.0F, b.GetSize());
    set_flag(PIPE_V, PIPE_MTE3, EVENT_ID1);
    WaitFlag<HardEvent::V_MTE3>(EVENT_ID1);
    DataCopy(Gm<float>(y), b, b.GetSize());
}

// The input is parked in the SPM buffer, which is x itself.
__global__ __aicore__ void spilled(GM_ADDR x, GM_ADDR y)
{
    TPipe pipe;
    pipe.InitSpmBuffer(Gm<float>(x), TILES * BYTES);
    LocalTensor<float> stack;
    PopStackBuffer<float, TPosition::LCM>(stack);
    pipe.ReadSpmBuffer(stack, TILES * TILE);
    Adds(stack, stack, 1.0F, TILES * TILE);
    pipe.InitSpmBuffer(Gm<float>(y), TILES * BYTES);
    pipe.WriteSpmBuffer(stack, TILE);
    pipe.WriteSpmBuffer(stack[TILE], {TILES - 1, BYTES / 32, 0, 0}, BYTES);
}

// Both kinds of core run the queue calls of both.
__global__ __mix__(1, 1) void on_split_cores(GM_ADDR x, GM_ADDR y)
{
    TPipe pipe;
    In in;
    Out out;
    TQue<TPosition::A1, 1> matrix;
    pipe.InitBuffer(in, 2, BYTES);
    pipe.InitBuffer(matrix, 1, 400 * 1024);
    pipe.InitBuffer(out, 2, BYTES);
    matrix.EnQue(matrix.AllocTensor<half>());
    matrix.FreeTensor(matrix.DeQue<half>());
    AddOne(in, out, x, y, 0, TILES);
}

struct Facts {
    GlobalTensor<int32_t> out;
    uint32_t count = 0;

    template <typename... Values>
    __aicore__ void Add(Values... values)
    {
        (out.SetValue(count++, static_cast<int32_t>(values)), ...);
    }
};

__global__ __aicore__ void layout(GM_ADDR y)
{
    Facts facts{Gm<int32_t>(y)};
    TPipe pipe;
    In in;
    TBuf<> buf, inner;
    TBufPool<TPosition::VECCALC> pool, nested;
    pipe.InitBuffer(in, 2, 100);
    pipe.InitBuffer(buf, 1);
    pipe.InitBufPool(pool, 1000);
    pool.InitBuffer(inner, 64);
    pool.InitBufPool(nested, 64);
    nested.InitBuffer(inner, 64);
    auto a = in.AllocTensor<half>(), b = in.AllocTensor<half>();
    LocalTensor<uint8_t> stack;
    PopStackBuffer<uint8_t, TPosition::LCM>(stack);
    facts.Add(a.GetPhyAddr(), b.GetPhyAddr(), b.GetSize(), b[16].GetPhyAddr(), b[16].GetSize());
    facts.Add(buf.Get<float>().GetPhyAddr(), inner.GetWithOffset<float>(4, 32).GetPhyAddr());
    facts.Add(stack.GetPhyAddr(), stack.GetSize(), b.ReinterpretCast<int4b_t>()[64].GetPhyAddr());
    in.FreeTensor(a);
    in.FreeTensor(b);
}

__global__ __aicore__ void queue_state(GM_ADDR y)
{
    Facts facts{Gm<int32_t>(y)};
    TPipe pipe;
    TQue<TPosition::VECIN, 2> queue;
    GetTPipePtr()->InitBuffer(queue, 2, 32);
    for (int tag = 10; tag < 12; tag++) {
        facts.Add(queue.HasTensorInQue(), queue.VacantInQue(), queue.HasIdleBuffer());
        auto tensor = queue.AllocTensor<float>();
        tensor.SetUserTag(tag);
        queue.EnQue(tensor);
    }
    facts.Add(queue.GetTensorCountInQue(), queue.VacantInQue(), queue.HasIdleBuffer());
    facts.Add(pipe.FetchEventID(HardEvent::MTE2_V), pipe.AllocEventID<HardEvent::V_S>());
    facts.Add(pipe.FetchEventID<HardEvent::V_S>());
    pipe.ReleaseEventID<HardEvent::V_S>(0);
    while (queue.HasTensorInQue()) {
        auto tensor = queue.DeQue<float>();
        facts.Add(tensor.GetUserTag());
        queue.FreeTensor(tensor);
    }
    queue.FreeAllEvent();
    facts.Add(pipe.FetchEventID(HardEvent::V_MTE2));
}

__global__ __aicore__ void elements(GM_ADDR x, GM_ADDR y)
{
    Facts facts{Gm<int32_t>(y)};
    LocalTensor<int32_t> local(TPosition::VECCALC, 0, 8);
    for (int i = 0; i < 8; i++) local.SetValue(i, Gm<int32_t>(x)(i));
    auto nibbles = local.ReinterpretCast<int4b_t>();
    nibbles.SetValue(9, -1);
    facts.Add(local(0) + local(2), local.GetValue(1), nibbles.GetValue(9), nibbles.GetSize());
    const uint32_t shape[] = {2, 4};
    local.SetShapeInfo(ShapeInfo(2, shape, DataFormat::NZ));
    facts.Add(GetShapeSize(local.GetShapeInfo()), local.GetShapeInfo().originalShape[1]);
    const auto trait =
        MakeTensorTrait<half, TPosition::VECIN>(MakeLayout(Shape<Std::Int<4>, Std::Int<8>>(), Stride<>()));
    facts.Add(LocalTensor<std::decay_t<decltype(trait)>>(64).GetLength());
}

__global__ __aicore__ void tensor_list(GM_ADDR list, GM_ADDR x, GM_ADDR y)
{
    Facts facts{Gm<int32_t>(y)};
    Gm<uint64_t>(list).SetValue(8, reinterpret_cast<uint64_t>(x));
    ListTensorDesc tensors(list);
    TensorDesc<int32_t> desc;
    uint64_t shape[2];
    desc.SetShapeAddr(shape);
    tensors.GetDesc(desc, 1);
    facts.Add(tensors.GetSize(), desc.GetDim(), desc.GetShape(1), desc.GetDataObj().GetSize());
    facts.Add(desc.GetDataObj().GetValue(5));
}

__global__ __aicore__ void workspaces(GM_ADDR workspace, GM_ADDR y)
{
    Facts facts{Gm<int32_t>(y)};
    facts.Add(GetSysWorkSpacePtr() == nullptr);
    SetSysWorkspace(workspace);
    facts.Add(GetSysWorkSpacePtr() == workspace, GetUserWorkspace(workspace) - workspace);
}
