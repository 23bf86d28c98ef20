// Whole kernels on split cores. Each block multiplies its own 32 x 32 half matrix by a shared one.
#include "kernel_operator.h"

using namespace AscendC;

constexpr uint16_t kSide = 32;
constexpr uint32_t kElements = kSide * kSide;
constexpr uint16_t kReady = 3, kTaken = 4;

template <typename T>
__aicore__ GlobalTensor<T> MatrixAt(GM_ADDR address, int64_t index)
{
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer((__gm__ T*)address + index * kElements);
    return tensor;
}

// Leaves the product in L0C. Nothing waits for what the caller does with it.
__aicore__ LocalTensor<float> Multiply(const GlobalTensor<half>& a, const GlobalTensor<half>& b)
{
    const LocalTensor<half> a1(TPosition::A1, 0, kElements), b1(TPosition::B1, 4096, kElements);
    const LocalTensor<half> a2(TPosition::A2, 0, kElements), b2(TPosition::B2, 0, kElements);
    const LocalTensor<float> sums(TPosition::CO1, 0, kElements);
    PipeBarrier<PIPE_ALL>();
    // Two matrices of 16 rows each give rows of fractals.
    const Nd2NzParams toZz(2, 16, kSide, 16 * kSide, kSide, 16, 1, 16 * kSide);
    DataCopy(a1, a, toZz);
    DataCopy(b1, b, toZz);
    PipeBarrier<PIPE_ALL>();
    LoadData(a2, a1, {0, 4, 1, 0, 0, false, 0});
    LoadData(b2, b1, {0, 4, 1, 0, 0, true, 0});
    PipeBarrier<PIPE_ALL>();
    Mmad(sums, a2, b2, {kSide, kSide, kSide, false, 0, false, false, false});  // <- mmad
    PipeBarrier<PIPE_ALL>();
    return sums;
}

__aicore__ void Store(const GlobalTensor<float>& c, const LocalTensor<float>& sums)
{
    Fixpipe(c, sums, {kSide, kSide, kSide, kSide, false});
}

// A vector core adds its share of a product to its share of the total.
__aicore__ void Accumulate(const GlobalTensor<float>& total, const GlobalTensor<float>& product)
{
    const uint32_t share = kElements / GetTaskRation(), first = GetSubBlockIdx() * share;
    const LocalTensor<float> sum(TPosition::VECCALC, 0, share), term(TPosition::VECCALC, 4096, share);
    PipeBarrier<PIPE_ALL>();
    DataCopy(sum, total[first], share);
    DataCopy(term, product[first], share);  // <- product
    PipeBarrier<PIPE_ALL>();
    Add(sum, sum, term, share);
    PipeBarrier<PIPE_ALL>();
    DataCopy(total[first], sum, share);
}

enum Fault { NONE, SIGNALS_TOO_EARLY, REUSES_TOO_EARLY, NEVER_SIGNALS };

// In each round the cube core passes a product through the workspace to its vector cores.
__aicore__ void Relay(GM_ADDR a, GM_ADDR b, GM_ADDR workspace, GM_ADDR c, int rounds, int fault)
{
    const int64_t block = GetBlockIdx() / GetTaskRation();
    const GlobalTensor<float> handed = MatrixAt<float>(workspace, block);
    for (int round = 0; round < rounds; round++) {
        if ASCEND_IS_AIC {
            Store(handed, Multiply(MatrixAt<half>(a, block), MatrixAt<half>(b, round)));
            if (fault == SIGNALS_TOO_EARLY) {
                CrossCoreSetFlag<2, PIPE_M>(kReady);
            } else if (fault != NEVER_SIGNALS) {
                CrossCoreSetFlag<2, PIPE_FIX>(kReady);
            }
            if (fault != REUSES_TOO_EARLY) CrossCoreWaitFlag(kTaken);
        } else {
            CrossCoreWaitFlag(kReady);  // <- ready
            Accumulate(MatrixAt<float>(c, block), handed);
            if (fault != REUSES_TOO_EARLY) CrossCoreSetFlag<2, PIPE_MTE2>(kTaken);
        }
    }
}

__global__ __aicore__ void relay_1_1(GM_ADDR a, GM_ADDR b, GM_ADDR workspace, GM_ADDR c, int rounds, int fault)
{
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_1);
    Relay(a, b, workspace, c, rounds, fault);
}

__global__ __mix__(1, 2) void relay_1_2(GM_ADDR a, GM_ADDR b, GM_ADDR workspace, GM_ADDR c, int rounds, int fault)
{
    Relay(a, b, workspace, c, rounds, fault);
}

__global__ __aicore__ void relay_inferred(GM_ADDR a, GM_ADDR b, GM_ADDR workspace, GM_ADDR c, int rounds, int fault)
{
    Relay(a, b, workspace, c, rounds, fault);
}

// Each block's vector cores take the product of the next block.
__global__ __mix__(1, 2) void rotate(GM_ADDR a, GM_ADDR b, GM_ADDR workspace, GM_ADDR c)
{
    const int64_t block = GetBlockIdx() / GetTaskRation();
#ifdef __DAV_C220_CUBE__
    Store(MatrixAt<float>(workspace, block), Multiply(MatrixAt<half>(a, block), MatrixAt<half>(b, 0)));
#endif
    SyncAll<false>();
#ifdef __DAV_C220_VEC__
    Accumulate(MatrixAt<float>(c, block), MatrixAt<float>(workspace, (block + 1) % GetBlockNum()));
#endif
}

// Cube cores alone: each multiplies the next block's product by b again.
__global__ __mix__(1, 0) void chain(GM_ADDR a, GM_ADDR b, GM_ADDR workspace, GM_ADDR c)
{
    const int64_t block = GetBlockIdx();
    FixpipeParamsV220 toHalf(kSide, kSide, kSide, kSide, false);
    toHalf.quantPre = QuantMode_t::F322F16;
    Fixpipe(MatrixAt<half>(workspace, block), Multiply(MatrixAt<half>(a, block), MatrixAt<half>(b, 0)), toHalf);
    CrossCoreSetFlag<0, PIPE_FIX>(kReady);
    CrossCoreWaitFlag(kReady);
    Store(MatrixAt<float>(c, block),
          Multiply(MatrixAt<half>(workspace, (block + 1) % GetBlockNum()), MatrixAt<half>(b, 0)));
}

__global__ __cube__ void split_k(GM_ADDR a, GM_ADDR b, GM_ADDR c, bool atomic)
{
    const LocalTensor<float> sums = Multiply(MatrixAt<half>(a, GetBlockIdx()), MatrixAt<half>(b, GetBlockIdx()));
    if (atomic) SetAtomicAdd<float>();
    Store(MatrixAt<float>(c, 0), sums);
    SetAtomicNone();
}

__global__ __vector__ void on_vector_cores(GM_ADDR a, GM_ADDR b, GM_ADDR c)
{
    Store(MatrixAt<float>(c, 0), Multiply(MatrixAt<half>(a, 0), MatrixAt<half>(b, 0)));
}

__global__ __cube__ void on_cube_cores(GM_ADDR a, GM_ADDR c)
{
    Accumulate(MatrixAt<float>(c, 0), MatrixAt<float>(a, 0));
}

__global__ __cube__ void old_fixpipe(GM_ADDR a, GM_ADDR b, GM_ADDR c, bool toNd)
{
    FixpipeParams<float> params(kSide / 16, kSide * 16 * sizeof(float) / 32, 0, toNd ? kSide : 0);
    params.nz2ndParams = {toNd, 1, 0, 0, kSide};
    Fixpipe(MatrixAt<float>(c, 0), Multiply(MatrixAt<half>(a, 0), MatrixAt<half>(b, 0)), params);
}

// `b` is already in rows of fractals.
__global__ __aicore__ void raw_instructions(__gm__ half* a, __gm__ half* b, __gm__ float* c)
{
    auto* const a1 = reinterpret_cast<__cbuf__ half*>(0);
    auto* const b1 = reinterpret_cast<__cbuf__ half*>(4096);
    auto* const a2 = reinterpret_cast<__ca__ half*>(0);
    auto* const b2 = reinterpret_cast<__cb__ half*>(0);
    auto* const sums = (__cc__ float*)LocalTensor<float>(TPosition::CO1, 1024, kElements).GetPhyAddr();
    copy_gm_to_cbuf_multi_nd2nz_b16(a1, a, 0, 2, 16, kSide, 16 * kSide, kSide, 16, 1, 16 * kSide);
    copy_gm_to_cbuf(b1, b, 0, 1, kElements / 32, 0, 0, PAD_NONE);
    load_gm_to_cbuf(b1 + 512, b, 2, 2, 1, 0, 0, inc);
    pipe_barrier(PIPE_ALL);
    load_cbuf_to_ca(a2, a1, 0, 4, 1, 0, 0, false, inc);
    load_cbuf_to_cb_transpose(b2, b1, 0, 4, 1, 0, inc, 0);
    pipe_barrier(PIPE_ALL);
    mad(sums, a2, b2, 16, kSide, kSide, 3, false, false, true);
    set_nd_para(1);
    copy_matrix_cc_to_gm(c, sums, 0, kSide, 16, kSide, 16, 3, NoQuant, 0, false, true);
}
