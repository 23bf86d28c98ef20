// The ways to drive a Matmul: results in UB, asynchronous calls, batches, operands on the core, callbacks.
#include "lib/matmul_intf.h"

using namespace AscendC;

#define KERNEL(name, ...)                                                                     \
    extern "C" __global__ __aicore__ void name(GM_ADDR a, GM_ADDR b, GM_ADDR bias, GM_ADDR c, \
                                               __kfc_workspace__ GM_ADDR workspace, TCubeTiling tiling, ##__VA_ARGS__)

template <typename T, TPosition kPosition = TPosition::GM, CubeFormat kFormat = CubeFormat::ND>
using Matrix = MatmulType<kPosition, kFormat, T>;
using Half = Matrix<half>;
using Float = Matrix<float>;

template <typename T>
__aicore__ GlobalTensor<T> At(GM_ADDR address)
{
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer((__gm__ T*)address);
    return tensor;
}

// Moves `count` floats through UB to the end of what has gone before.
class Outlet {
public:
    __aicore__ Outlet(TPipe& pipe, GM_ADDR c, uint32_t most) : c_(At<float>(c))
    {
        pipe.InitBuffer(in_, 1, most * sizeof(float));
        pipe.InitBuffer(out_, 1, most * sizeof(float));
    }

    __aicore__ LocalTensor<float> Take() { return in_.AllocTensor<float>(); }
    __aicore__ void Send(LocalTensor<float> values, uint32_t count)
    {
        in_.EnQue(values);
        values = in_.DeQue<float>();
        LocalTensor<float> copy = out_.AllocTensor<float>();
        Adds(copy, values, 0.0f, count);
        in_.FreeTensor(values);
        out_.EnQue(copy);
        copy = out_.DeQue<float>();
#if __NPU_ARCH__ == 2002
        DataCopy(c_[sent_], copy, count);
#else
        DataCopyPad(c_[sent_], copy, DataCopyExtParams(1, count * sizeof(float), 0, 0, 0));
#endif
        out_.FreeTensor(copy);
        sent_ += count;
    }

private:
    GlobalTensor<float> c_;
    TQue<TPosition::VECIN, 1> in_;
    TQue<TPosition::VECOUT, 1> out_;
    uint32_t sent_ = 0;
};

#if __NPU_ARCH__ == 2002
#define GIVE_LOCAL_WORKSPACE(mm)                \
    TBuf<> local;                               \
    pipe.InitBuffer(local, tiling.transLength); \
    mm.SetLocalWorkspace(local.Get<uint8_t>())
#else
#define GIVE_LOCAL_WORKSPACE(mm)
#endif

enum class Fetch : int32_t { Sync, Async, FromWorkspace };

// Writes the tiles one after another. `sizes` has the elements of each.
KERNEL(tiles_in_ub, GM_ADDR sizes, int32_t tiles, Fetch fetch)
{
    TPipe pipe;
    Matmul<Half, Half, Matrix<float, TPosition::VECIN>, Float> mm;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &tiling);
    if (GetBlockIdx() != 0) return;
    GIVE_LOCAL_WORKSPACE(mm);
    Outlet outlet(pipe, c, tiling.baseM * tiling.baseN);
    mm.SetWorkspace(At<float>(workspace));
    mm.SetTensorA(At<half>(a));
    mm.SetTensorB(At<half>(b));
    mm.SetBias(At<float>(bias));
    if (fetch != Fetch::Sync) mm.Iterate<false>();
    for (int32_t i = 0; fetch == Fetch::Sync ? mm.Iterate() : i < tiles; i++) {
        const LocalTensor<float> tile = outlet.Take();
        const uint32_t size = At<uint32_t>(sizes).GetValue(i);
        if (fetch == Fetch::Sync) mm.GetTensorC<true, false>(tile, 0, true, 0, 0, 0, 0);
        if (fetch == Fetch::Async) mm.GetTensorC<false>(tile, 0, true);
        if (fetch == Fetch::FromWorkspace) DataCopy(tile, mm.GetTensorC<false>(), AlignUp(size, 8));
        outlet.Send(tile, size);
    }
    mm.End();
}

template <CubeFormat kFormat>
__aicore__ void WholeInUb(GM_ADDR a, GM_ADDR b, GM_ADDR c, const TCubeTiling& tiling, uint32_t count, bool byTiles)
{
    TPipe pipe;
    Matmul<Half, Half, Matrix<float, TPosition::VECIN, kFormat>> mm;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &tiling);
    if (GetBlockIdx() != 0) return;
    GIVE_LOCAL_WORKSPACE(mm);
    Outlet outlet(pipe, c, count);
    const LocalTensor<float> whole = outlet.Take();
    mm.SetTensorA(At<half>(a));
    mm.SetTensorB(At<half>(b));
    if (!byTiles) mm.IterateAll(whole);
    while (byTiles && mm.Iterate()) mm.GetTensorC(whole);
    outlet.Send(whole, count);
}

KERNEL(whole_in_ub, uint32_t count, bool byTiles) { WholeInUb<CubeFormat::ND>(a, b, c, tiling, count, byTiles); }
KERNEL(whole_in_ub_nz, uint32_t count, bool byTiles) { WholeInUb<CubeFormat::NZ>(a, b, c, tiling, count, byTiles); }
KERNEL(whole_in_ub_aligned, uint32_t count, bool byTiles)
{
    WholeInUb<CubeFormat::ND_ALIGN>(a, b, c, tiling, count, byTiles);
}

template <typename T>
__aicore__ LocalTensor<T> DoubledInUb(TPipe& pipe, TBuf<TPosition::VECOUT>& buffer, GlobalTensor<T> from,
                                      uint32_t count)
{
    pipe.InitBuffer(buffer, count * sizeof(T));
    const LocalTensor<T> values = buffer.Get<T>();
    DataCopy(values, from, count);
    SetFlag<HardEvent::MTE2_V>(0);
    WaitFlag<HardEvent::MTE2_V>(0);
    Muls(values, values, T(2), count);
    return values;
}

// Each core doubles its own A, B and bias in UB.
KERNEL(inputs_in_ub)
{
    TPipe pipe;
    using InUb = Matrix<half, TPosition::VECOUT>;
    Matmul<InUb, InUb, Float, Matrix<float, TPosition::VECOUT>> mm;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &tiling);
    GIVE_LOCAL_WORKSPACE(mm);
    const uint32_t m = tiling.M, n = tiling.N, k = tiling.Ka, core = GetBlockIdx();
    TBuf<TPosition::VECOUT> buffers[3];
    mm.SetTensorA(DoubledInUb(pipe, buffers[0], At<half>(a)[core * m * k], m * k));
    mm.SetTensorB(DoubledInUb(pipe, buffers[1], At<half>(b)[core * k * n], k * n));
    mm.SetBias(DoubledInUb(pipe, buffers[2], At<float>(bias), n));
    mm.IterateAll(At<float>(c)[core * m * n]);
}

// The tiling covers one slice of K.
KERNEL(partial_sums, int32_t slices)
{
    TPipe pipe;
    Matmul<Half, Half, Float> mm;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &tiling);
    GIVE_LOCAL_WORKSPACE(mm);
    for (int32_t i = 0; i < slices; i++) {
        mm.SetTensorA(At<half>(a)[GetBlockIdx() * tiling.M * tiling.Ka + i * tiling.singleCoreK]);
        mm.SetTensorB(At<half>(b)[i * tiling.singleCoreK * tiling.N]);
        mm.Iterate(i != 0);
    }
    mm.GetTensorC(At<float>(c)[GetBlockIdx() * tiling.M * tiling.N]);
}

// (A B) B, with square matrices, by two objects whose tilings differ.
KERNEL(two_objects, TCubeTiling second)
{
    TPipe pipe;
    Matmul<Half, Half, Half> mm1;
    Matmul<Half, Half, Float, Float, CFG_MDL> mm2;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm1, &tiling, mm2, &second);
    GIVE_LOCAL_WORKSPACE(mm1);
#if __NPU_ARCH__ == 2002
    mm2.SetLocalWorkspace(local.Get<uint8_t>());
#endif
    const int64_t offset = GetBlockIdx() * tiling.M * tiling.N;
    const GlobalTensor<half> between = At<half>(workspace)[offset];
    mm1.SetTensorA(At<half>(a)[offset]);
    mm1.SetTensorB(At<half>(b));
    mm1.IterateAll(between);
    mm1.End();
    mm2.SetTensorA(between);
    mm2.SetTensorB(At<half>(b));
    mm2.IterateAll(At<float>(c)[offset]);
    mm2.End();
}

template <LayoutMode kLayout, bool kTransposes = false, typename T = half>
using Batched = MatmulType<TPosition::GM, CubeFormat::ND, T, kTransposes, kLayout>;

KERNEL(batch_normal, int32_t batchA, int32_t batchB)
{
    TPipe pipe;
    Matmul<Batched<LayoutMode::NORMAL>, Batched<LayoutMode::NORMAL>, Batched<LayoutMode::NORMAL, false, float>> mm;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &tiling);
    if (GetBlockIdx() != 0) return;
    GIVE_LOCAL_WORKSPACE(mm);
    mm.SetTensorA(At<half>(a));
    mm.SetTensorB(At<half>(b));
    mm.SetBias(At<float>(bias));
#ifdef ASCENDC_CUBE_ONLY
    mm.SetBatchNum(batchA, batchB);
    mm.IterateBatch(At<float>(c), false, 0, false);
#else
    mm.IterateBatch(At<float>(c), batchA, batchB, false);
#endif
}

#if __NPU_ARCH__ == 2201
constexpr MatmulConfig kManyBatches = GetNormalConfig(false, true);

template <LayoutMode kIn, LayoutMode kOut>
__aicore__ void ManyBatches(GM_ADDR a, GM_ADDR b, GM_ADDR c, const TCubeTiling& tiling, int32_t rounds, int32_t batchA,
                            int32_t batchB)
{
    TPipe pipe;
    Matmul<Batched<kIn>, Batched<kIn, true>, Batched<kOut, false, float>, Float, kManyBatches> mm;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &tiling);
    if (GetBlockIdx() != 0) return;
    mm.SetWorkspace(At<float>(c));
    mm.SetTensorA(At<half>(a));
    mm.SetTensorB(At<half>(b), true);
    mm.IterateNBatch(rounds, batchA, batchB, false);
}

KERNEL(batch_bsngd, int32_t rounds, int32_t batchA, int32_t batchB)
{
    ManyBatches<LayoutMode::BSNGD, LayoutMode::BNGS1S2>(a, b, c, tiling, rounds, batchA, batchB);
}
KERNEL(batch_sbngd, int32_t rounds, int32_t batchA, int32_t batchB)
{
    ManyBatches<LayoutMode::SBNGD, LayoutMode::SBNGD>(a, b, c, tiling, rounds, batchA, batchB);
}

KERNEL(scalar_a)
{
    TPipe pipe;
    Matmul<Matrix<half, TPosition::GM, CubeFormat::SCALAR>, Half, Float> mm;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &tiling);
    if (GetBlockIdx() != 0) return;
    mm.SetTensorA(half(3));
    mm.SetTensorB(At<half>(b));
    mm.IterateAll(At<float>(c));
}

constexpr MatmulShapeParams kShape{48, 80, 112, 32, 32, 48};
constexpr MatmulApiStaticTiling kConstants =
    GetMatmulApiTiling<Half, Half, Float, Float>(GetMMConfig<MatmulConfigMode::CONFIG_MDL>(kShape));

KERNEL(constant_tiling)
{
    TPipe pipe;
    matmul::Matmul<Half, Half, Float, Float, kConstants> mm;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, (TCubeTiling*)nullptr);
    if (GetBlockIdx() != 0) return;
    mm.SetTensorA(At<half>(a));
    mm.SetTensorB(At<half>(b));
    mm.SetBias(At<float>(bias));
    mm.IterateAll(At<float>(c));
}

// Takes every other row of A, whose rows have `pitch` elements, in tiles of 32 x 32.
__aicore__ void CopyEvenRows(const LocalTensor<int8_t>& dst, const __gm__ void* gm, int row, int column, int rows,
                             int columns, const uint64_t pitch, const uint64_t /*data*/)
{
    DataCopy(dst.ReinterpretCast<half>(), At<half>((GM_ADDR)gm)[64 * row * pitch + 32 * column],
             Nd2NzParams(1, rows, columns, 0, 2 * pitch, AlignUp(rows, 16), 1, 0));
}

__aicore__ void StoreWithRelu(const __gm__ void* gm, const LocalTensor<int8_t>& sums, const void* given,
                              const uint64_t /*info*/, const uint64_t /*data*/)
{
    const auto& out = *static_cast<const DataCopyOutParams*>(given);
    const uint16_t rows = out.burstLen / 2;
    Fixpipe(At<float>((GM_ADDR)gm), sums.ReinterpretCast<float>(),
            FixpipeParamsV220(out.oriNSize, rows, rows + out.srcStride / 2, out.dstStride, true));
}

KERNEL(callbacks)
{
    TPipe pipe;
    Matmul<Half, Half, Float, Float, CFG_NORM, MatmulCallBackFunc<StoreWithRelu, CopyEvenRows, nullptr>> mm;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &tiling);
    if (GetBlockIdx() != 0) return;
    mm.SetUserDefInfo(tiling.Ka);
    mm.SetTensorA(At<half>(a));
    mm.SetTensorB(At<half>(b));
    mm.IterateAll(At<float>(c));
}

KERNEL(upper_tiles)
{
    TPipe pipe;
    Matmul<Half, Half, Float, Float, CFG_NORM, MatmulCallBackFunc<>, Impl::Detail::TrianUpperMatmulPolicy> mm;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &tiling);
    if (GetBlockIdx() != 0) return;
    mm.SetTensorA(At<half>(a));
    mm.SetTensorB(At<half>(b));
    mm.IterateAll(At<float>(c));
}

// Each core puts its own A in L1.
KERNEL(a_in_l1)
{
    TPipe pipe;
    Matmul<Matrix<half, TPosition::TSCM, CubeFormat::NZ>, Half, Float> mm;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &tiling);
    const uint32_t m = tiling.M, k = tiling.Ka;
    TSCM<TPosition::GM> queue;
    pipe.InitBuffer(queue, 1, AlignUp(m, 16) * AlignUp(k, 16) * sizeof(half));
    LocalTensor<half> inL1 = queue.AllocTensor<half>();
    DataCopy(inL1, At<half>(a)[GetBlockIdx() * m * k], Nd2NzParams(1, m, k, 0, k, AlignUp(m, 16), 1, 0));
    queue.EnQue(inL1);
    inL1 = queue.DeQue<half>();
    mm.SetTensorA(inL1);
    mm.SetTensorB(At<half>(b));
    mm.IterateAll(At<float>(c)[GetBlockIdx() * m * tiling.N]);
    queue.FreeTensor(inL1);
}
#endif

#if defined(ASCENDC_CUBE_ONLY)
KERNEL(own_accumulator)
{
    TPipe pipe;
    MatmulImpl<Half, Half, Matrix<float, TPosition::CO1, CubeFormat::NZ>> mm;
    mm.SetSubBlockIdx(0);
    mm.Init(&tiling, &pipe);
    TQue<TPosition::CO1, 1> queue;
    pipe.InitBuffer(queue, 1, tiling.baseM * tiling.baseN * sizeof(float));
    LocalTensor<float> sums = queue.AllocTensor<float>();
    mm.SetTensorA(At<half>(a));
    mm.SetTensorB(At<half>(b));
    mm.Iterate(false, sums);
    queue.EnQue(sums);
    sums = queue.DeQue<float>();
    Fixpipe(At<float>(c), sums, FixpipeParamsV220(tiling.N, tiling.M, AlignUp(tiling.M, 16), tiling.N, false));
    queue.FreeTensor(sums);
}
#elif __NPU_ARCH__ == 2201
// Reads C back, with or without waiting for it.
KERNEL(all_async, bool waits)
{
    TPipe pipe;
    Matmul<Half, Half, Float> mm;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &tiling);
    if (GetBlockIdx() != 0) return;
    const uint32_t count = tiling.M * tiling.N;
    Outlet outlet(pipe, c, count);
    mm.SetTensorA(At<half>(a));
    mm.SetTensorB(At<half>(b));
    mm.IterateAll<false>(At<float>(workspace), 0, false, true);  // <- core-race
    if (waits) mm.WaitIterateAll();
    const LocalTensor<float> whole = outlet.Take();
    DataCopy(whole, At<float>(workspace), count);  // <- core-race
    outlet.Send(whole, count);
}

// Only the second vector core multiplies, while the first waits for it at a barrier.
KERNEL(one_core_idles)
{
    TPipe pipe;
    Matmul<Half, Half, Float> mm;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &tiling);
    if (GetSubBlockIdx() == 1) {
        mm.SetTensorA(At<half>(a)[GetBlockIdx() / 2 * tiling.M * tiling.Ka]);
        mm.SetTensorB(At<half>(b));
        while (mm.Iterate()) mm.GetTensorC(At<float>(c)[GetBlockIdx() / 2 * tiling.M * tiling.N]);
    }
    SyncAll();
}

// Each core's tile is in L0C when the other's turn comes.
KERNEL(barrier_inside_a_tile)
{
    TPipe pipe;
    Matmul<Half, Half, Float> mm;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &tiling);
    mm.SetTensorA(At<half>(a)[GetBlockIdx() * tiling.M * tiling.Ka]);
    mm.SetTensorB(At<half>(b));
    while (mm.Iterate()) {
        SyncAll();
        mm.GetTensorC(At<float>(c)[GetBlockIdx() * tiling.M * tiling.N]);
    }
}

// The two vector cores ask for one product, and each then reads half of it.
KERNEL(shared_inputs)
{
    TPipe pipe;
    using Shared = MatmulType<TPosition::GM, CubeFormat::ND, half, false, LayoutMode::NONE, true>;
    Matmul<Shared, Shared, Float> mm;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &tiling);
    const uint32_t count = tiling.M * tiling.N / 2;
    Outlet outlet(pipe, c + GetBlockIdx() * count * sizeof(float), count);
    mm.SetTensorA(At<half>(a));
    mm.SetTensorB(At<half>(b));
    mm.IterateAll(At<float>(workspace));
    const LocalTensor<float> part = outlet.Take();
    DataCopy(part, At<float>(workspace)[GetBlockIdx() * count], count);
    outlet.Send(part, count);
}
#endif
