// Kernels that join a Matmul to the vector library and to waits between cores. Every matrix is kSide x kSide.
#include "lib/matmul_intf.h"

using namespace AscendC;

constexpr uint32_t kSide = 32, kCount = kSide * kSide;

#define KERNEL(name, ...)                                                                      \
    extern "C" __global__ __aicore__ void name(GM_ADDR a, GM_ADDR b, GM_ADDR flags, GM_ADDR c, \
                                               __kfc_workspace__ GM_ADDR workspace, TCubeTiling tiling, ##__VA_ARGS__)

template <typename T, TPosition kPosition = TPosition::GM, CubeFormat kFormat = CubeFormat::ND>
using Matrix = MatmulType<kPosition, kFormat, T>;
using Half = Matrix<half>;
using Float = Matrix<float>;

template <typename T>
__aicore__ GlobalTensor<T> At(GM_ADDR address, int64_t matrix = 0)
{
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer((__gm__ T*)address + matrix * kCount);
    return tensor;
}

template <typename T>
__aicore__ LocalTensor<T> Room(TPipe& pipe, uint32_t count = kCount)
{
    TBuf<> buffer;
    pipe.InitBuffer(buffer, count * sizeof(T));
    return buffer.Get<T>();
}

template <HardEvent kEvent>
__aicore__ void Order()
{
    const auto id = GetTPipePtr()->FetchEventID(kEvent);
    SetFlag<kEvent>(id);
    WaitFlag<kEvent>(id);
}

template <typename Object, typename In, typename Out>
__aicore__ void Multiply(Object& mm, const In& a, const In& b, const Out& c, uint8_t atomic = 0)
{
    mm.SetTensorA(a);
    mm.SetTensorB(b);
    mm.IterateAll(c, atomic);
    mm.End();
}

// Gelu(a b / 16) b, where each core's second product takes its neighbour's activations.
KERNEL(quantised_layers, bool waits)
{
    TPipe pipe;
    Matmul<Matrix<int8_t>, Matrix<int8_t>, Matrix<int32_t, TPosition::VECIN>> first;
    Matmul<Matrix<int8_t>, Matrix<int8_t>, Matrix<int32_t>> second;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), first, &tiling, second, &tiling);
    const int64_t self = GetBlockIdx(), cores = GetBlockNum() * GetTaskRation();
    const auto sums = Room<int32_t>(pipe);
    const auto scales = Room<float>(pipe, kSide), values = Room<float>(pipe);
    const auto bytes = Room<int8_t>(pipe);
    Duplicate(scales, 1.0f / 16, kSide);
    PipeBarrier<PIPE_V>();
    Multiply(first, At<int8_t>(a, self), At<int8_t>(b), sums);
    AscendDequant(values, sums, scales);
    Gelu(values, values, kCount);
    AscendQuant(bytes, values, 8.0f, 0.0f, kCount);
    Order<HardEvent::V_MTE3>();
    DataCopy(At<int8_t>(workspace, self), bytes, kCount);
    if (waits) SyncAll();
    Multiply(second, At<int8_t>(workspace, (self + 1) % cores), At<int8_t>(b), At<int32_t>(c, self));
}

// Softmax(a b) b for several a, with the next scores on their way meanwhile.
KERNEL(pipelined_attention, int32_t rounds)
{
    TPipe pipe;
    Matmul<Half, Half, Half> scores;
    Matmul<Half, Half, Float> values;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), scores, &tiling, values, &tiling);
    const int64_t self = GetBlockIdx();
    const auto rows = Room<half>(pipe);
    const auto tmp = Room<uint8_t>(pipe, 16384);
    const auto slot = [&](int32_t round) { return At<half>(workspace, 2 * self + round % 2); };
    const auto start = [&](int32_t round) {
        scores.SetTensorA(At<half>(a, self * rounds + round));
        scores.SetTensorB(At<half>(b));
        scores.IterateAll<false>(slot(round), 0, false, true);
    };
    start(0);
    for (int32_t round = 0; round < rounds; round++) {
        scores.WaitIterateAll();
        if (round > 0) values.WaitIterateAll();
        if (round + 1 < rounds) start(round + 1);
        DataCopy(rows, slot(round), kCount);
        Order<HardEvent::MTE2_V>();
        SoftMax(rows, rows, tmp, SoftMaxTiling(), {kSide, kSide, kSide, kSide});
        Order<HardEvent::V_MTE3>();
        DataCopy(slot(round), rows, kCount);
        Order<HardEvent::MTE3_MTE2>();
        values.SetTensorA(slot(round));
        values.SetTensorB(At<half>(b));
        values.IterateAll<false>(At<float>(c, self * rounds + round), 0, false, true);
    }
    values.WaitIterateAll();
}

// The sum of every core's a b.
KERNEL(split_depth, bool clears)
{
    TPipe pipe;
    Matmul<Half, Half, Float> mm;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &tiling);
    GlobalTensor<float> sums = At<float>(c);
    if (clears && GetBlockIdx() == 1) InitGlobalMemory(sums, kCount, 0.0f);
    SyncAll();
    Multiply(mm, At<half>(a, GetBlockIdx()), At<half>(b), sums, 1);
}

enum class Signal : int32_t { None, Library, ScalarFlag, CopiedFlag };

constexpr auto kLine = CacheLine::SINGLE_CACHE_LINE;

__aicore__ void Raise(Signal signal, GlobalTensor<int32_t> flags, LocalTensor<int32_t> word, int32_t index)
{
    const GlobalTensor<int32_t> flag = flags[16 * index];
    if (signal == Signal::Library) IBSet<false>(flags, word, index, 0);
    if (signal == Signal::ScalarFlag) {
        PipeBarrier<PIPE_ALL>();
        flag.SetValue(0, 1);
        DataCacheCleanAndInvalid<int32_t, kLine, DcciDst::CACHELINE_OUT>(flag);
    }
    if (signal != Signal::CopiedFlag) return;
    Duplicate(word, 1, 8);
    PipeBarrier<PIPE_ALL>();
    DataCopy(flag, word, 8);
}

__aicore__ void Await(Signal signal, GlobalTensor<int32_t> flags, LocalTensor<int32_t> word, int32_t index)
{
    const GlobalTensor<int32_t> flag = flags[16 * index];
    if (signal == Signal::Library) IBWait<false>(flags, word, index, 0);
    for (bool seen = signal != Signal::ScalarFlag; !seen; seen = flag.GetValue(0) != 0)
        DataCacheCleanAndInvalid<int32_t, kLine, DcciDst::CACHELINE_OUT>(flag);
    for (bool seen = signal != Signal::CopiedFlag; !seen; seen = word.GetValue(0) != 0) {
        Order<HardEvent::S_MTE2>();
        DataCopy(word, flag, 8);
        Order<HardEvent::MTE2_S>();
    }
}

// a b b b ...: each vector core goes on from the one after it, so the cube core must serve them out of turn.
KERNEL(relay, Signal signal)
{
    TPipe pipe;
    Matmul<Half, Half, Half> mm;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &tiling);
    const int32_t self = GetBlockIdx(), last = GetBlockNum() * GetTaskRation() - 1;
    const auto word = Room<int32_t>(pipe, 8);
    if (self != last) Await(signal, At<int32_t>(flags), word, self + 1);
    Multiply(mm, self == last ? At<half>(a) : At<half>(workspace, self + 1), At<half>(b),
             self == 0 ? At<half>(c) : At<half>(workspace, self));
    if (self != 0) Raise(signal, At<int32_t>(flags), word, self);
}

// Relu(Relu(a) b), where the cube core runs its own code and both sides poll.
KERNEL(polling_cube, Signal toCube, Signal fromCube)
{
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_1);
    TPipe pipe;
    const int32_t self = GetBlockIdx();
    if ASCEND_IS_AIC {
        MatmulImpl<Half, Half, Half> mm;
        mm.Init(&tiling, &pipe);
        Await(toCube == Signal::None ? toCube : Signal::ScalarFlag, At<int32_t>(flags), {}, 2 * self);
        Multiply(mm, At<half>(workspace, 2 * self), At<half>(b), At<half>(workspace, 2 * self + 1));
        Raise(fromCube == Signal::None ? fromCube : Signal::ScalarFlag, At<int32_t>(flags), {}, 2 * self + 1);
    }
    if ASCEND_IS_AIV {
        const auto word = Room<int32_t>(pipe, 8);
        const auto rows = Room<half>(pipe);
        const auto rectify = [&](GlobalTensor<half> to, GlobalTensor<half> from) {
            PipeBarrier<PIPE_ALL>();
            DataCopy(rows, from, kCount);
            Order<HardEvent::MTE2_V>();
            Relu(rows, rows, kCount);
            Order<HardEvent::V_MTE3>();
            DataCopy(to, rows, kCount);
        };
        rectify(At<half>(workspace, 2 * self), At<half>(a, self));
        Raise(toCube, At<int32_t>(flags), word, 2 * self);
        PipeBarrier<PIPE_ALL>();
        Await(fromCube, At<int32_t>(flags), word, 2 * self + 1);
        rectify(At<half>(c, self), At<half>(workspace, 2 * self + 1));
    }
}

// Relu(a) b, with A handed from UB to L1.
KERNEL(activations_in_l1, bool padded)
{
    TPipe pipe;
    TSCM<TPosition::VECIN> queue;
    pipe.InitBuffer(queue, 1, kCount * sizeof(half));
    Matmul<Matrix<half, TPosition::TSCM, CubeFormat::NZ>, Half, Float> mm;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm);
    mm.Init(&tiling);
    const auto rows = Room<half>(pipe);
    DataCopy(rows, At<half>(a, GetBlockIdx()), kCount);
    Order<HardEvent::MTE2_V>();
    Relu(rows, rows, kCount);
    Order<HardEvent::V_MTE3>();
    LocalTensor<half> inL1 = queue.AllocTensor<half>();
    const Nd2NzParams layout(1, kSide, kSide, 0, padded ? kSide + 3 : kSide, kSide, 1, 0);
    if (padded) DataCopyPad(inL1, rows, DataCopyExtParams(kSide, kSide * sizeof(half), 0, 6, 0), layout);
    if (!padded) DataCopy(inL1, rows, layout);
    queue.EnQue(inL1);
    inL1 = queue.DeQue<half>();
    mm.SetTensorA(inL1);
    mm.SetTensorB(At<half>(b));
    mm.IterateAll(At<float>(c, GetBlockIdx()));
    queue.FreeTensor(inL1);
}

// a b b, in two phases that each have a TPipe and a Matmul of their own.
KERNEL(two_phases)
{
    const auto phase = [&](GlobalTensor<half> to, GlobalTensor<half> from) {
        TPipe pipe;
        Matmul<Half, Half, Half> mm;
        REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &tiling);
        Multiply(mm, from, At<half>(b), to);
    };
    const int64_t self = GetBlockIdx(), cores = GetBlockNum() * 2;
    phase(At<half>(workspace, (self + 1) % cores), At<half>(a, (self + 1) % cores));
    SyncAll<false>();
    phase(At<half>(c, self), At<half>(workspace, self));
}
