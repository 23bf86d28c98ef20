// Matmul, MatmulImpl and REGIST_MATMUL_OBJ.
#pragma once

#include "glasscore/api/matmul_config.h"
#include "glasscore/api/pipe.h"
#include "glasscore/api/system.h"
#include "kernel_tiling/kernel_tiling.h"

namespace glasscore {

template <class Type>
inline constexpr MatrixType kMatrixType{Type::pos,     Type::format, kTypeOf<typename Type::T>,
                                        Type::isTrans, Type::layout, Type::ibShare};

constexpr MatmulApiStaticTiling ConstantsOf(const MatmulApiStaticTiling& tiling) { return tiling; }
constexpr MatmulApiStaticTiling ConstantsOf(const MatmulConfig& config)
{
    MatmulApiStaticTiling tiling;
    tiling.cfg = config;
    return tiling;
}

template <auto callback>
constexpr MatmulCallbacks::CopyIn WrapCopyIn()
{
    if constexpr (__is_same(decltype(callback), decltype(nullptr))) {
        return nullptr;
    } else {
        return [](Local dst, const void* gm, int row, int column, int rows, int columns, uint64_t info, uint64_t data) {
            callback(AscendC::LocalTensor<int8_t>(dst), gm, row, column, rows, columns, info, data);
        };
    }
}

template <auto callback>
constexpr MatmulCallbacks::CopyOut WrapCopyOut()
{
    if constexpr (__is_same(decltype(callback), decltype(nullptr))) {
        return nullptr;
    } else {
        return [](const void* gm, Local src, const void* params, uint64_t info, uint64_t data) {
            callback(gm, AscendC::LocalTensor<int8_t>(src), params, info, data);
        };
    }
}

template <class A_TYPE, class B_TYPE, class C_TYPE, class BIAS_TYPE, const auto& MM_CFG, class MM_CB, class Policy,
          bool served>
class MatmulObject {
    template <typename T>
    using InGm = AscendC::GlobalTensor<T>;
    template <typename T>
    using OnCore = AscendC::LocalTensor<T>;
    template <typename T>
    using IfBool = typename EnableIf<__is_same(T, bool)>::Type;

public:
    using AType = A_TYPE;
    using BType = B_TYPE;
    using CType = C_TYPE;
    using BiasType = BIAS_TYPE;
    using SrcT = typename A_TYPE::T;
    using SrcAT = SrcT;
    using SrcBT = typename B_TYPE::T;
    using DstT = typename C_TYPE::T;
    using BiasT = typename BIAS_TYPE::T;

    GLASSCORE_ON_CHIP("Matmul", SrcAT);

    MatmulHandle& Handle() { return handle_; }

    void Init(const TCubeTiling* cubeTiling, AscendC::TPipe* /*tpipe*/ = nullptr, GLASSCORE_SITE)
    {
        rt::InitMatmul(handle_, cubeTiling, site);
    }
    void End(GLASSCORE_SITE) { rt::EndMatmul(handle_, site); }

    void SetSubBlockIdx(uint8_t subBlockIdx) { subBlock_ = subBlockIdx; }
    uint8_t GetSubBlockIdx(GLASSCORE_SITE) const
    {
        return static_cast<uint8_t>(subBlock_ >= 0 ? subBlock_ : rt::Identity(site).subBlock);
    }

    void SetTensorA(const InGm<SrcAT>& gm, bool isTransposeA = false, GLASSCORE_SITE)
    {
        rt::SetMatmulInput(handle_, MatmulInput::A, gm.Ref(), isTransposeA, site);
    }
    void SetTensorA(const OnCore<SrcAT>& leftMatrix, bool isTransposeA = false, GLASSCORE_SITE)
    {
        rt::SetMatmulInput(handle_, MatmulInput::A, leftMatrix.Ref(), isTransposeA, site);
    }
    void SetTensorA(SrcAT aScalar, GLASSCORE_SITE)
    {
        uint64_t bits = 0;
        __builtin_memcpy(&bits, &aScalar, sizeof(aScalar));
        rt::SetMatmulScalarA(handle_, bits, site);
    }
    void SetTensorB(const InGm<SrcBT>& gm, bool isTransposeB = false, GLASSCORE_SITE)
    {
        rt::SetMatmulInput(handle_, MatmulInput::B, gm.Ref(), isTransposeB, site);
    }
    void SetTensorB(const OnCore<SrcBT>& rightMatrix, bool isTransposeB = false, GLASSCORE_SITE)
    {
        rt::SetMatmulInput(handle_, MatmulInput::B, rightMatrix.Ref(), isTransposeB, site);
    }
    void SetBias(const InGm<BiasT>& biasGlobal, GLASSCORE_SITE)
    {
        rt::SetMatmulInput(handle_, MatmulInput::Bias, biasGlobal.Ref(), false, site);
    }
    void SetBias(const OnCore<BiasT>& inputBias, GLASSCORE_SITE)
    {
        rt::SetMatmulInput(handle_, MatmulInput::Bias, inputBias.Ref(), false, site);
    }
    void DisableBias(GLASSCORE_SITE) { rt::ClearMatmulBias(handle_, site); }
    void ClearBias(GLASSCORE_SITE) { DisableBias(site); }

    void SetQuantScalar(uint64_t quantScalar, GLASSCORE_SITE) { rt::SetMatmulScale(handle_, quantScalar, site); }
    void SetQuantVector(const InGm<uint64_t>& quantTensor, GLASSCORE_SITE)
    {
        rt::SetMatmulInput(handle_, MatmulInput::Scales, quantTensor.Ref(), false, site);
    }
    void SetQuantVector(const OnCore<uint64_t>& quantTensor, GLASSCORE_SITE)
    {
        rt::SetMatmulInput(handle_, MatmulInput::Scales, quantTensor.Ref(), false, site);
    }

    void SetOrgShape(int orgM, int orgN, int orgK, GLASSCORE_SITE) { SetOrgShape(orgM, orgN, orgK, orgK, 0, site); }
    void SetOrgShape(int orgM, int orgN, int orgKa, int orgKb, int orgKc = 0, GLASSCORE_SITE)
    {
        rt::SetMatmulOriginal(handle_, orgM, orgN, orgKa, orgKb, orgKc, site);
    }
    void SetSingleShape(int singleM, int singleN, int singleK, GLASSCORE_SITE)
    {
        rt::SetMatmulShape(handle_, singleM, singleN, singleK, site);
    }
    void SetTail(int tailM = -1, int tailN = -1, int tailK = -1, GLASSCORE_SITE)
    {
        rt::SetMatmulShape(handle_, tailM, tailN, tailK, site);
    }
    void SetBatchNum(int32_t batchA, int32_t batchB, GLASSCORE_SITE)
    {
        rt::SetMatmulBatches(handle_, batchA, batchB, site);
    }

    template <class T>
    void SetWorkspace(const InGm<T>& addr, GLASSCORE_SITE)
    {
        rt::SetMatmulWorkspace(handle_, addr.Ref(), site);
    }
    template <class T>
    void SetWorkspace(const T* addr, int /*size*/, GLASSCORE_SITE)
    {
        rt::SetMatmulWorkspace(handle_, GlobalAt(addr, kTypeOf<T>), site);
    }
    void SetLocalWorkspace(const OnCore<uint8_t>& tmpBuffer, GLASSCORE_SITE)
    {
        rt::SetMatmulWorkspace(handle_, tmpBuffer.Ref(), site);
    }

    void SetHF32(bool enableHF32 = false, int32_t transMode = 0, GLASSCORE_SITE)
    {
        rt::SetMatmulHf32(handle_, enableHF32, transMode == 1, site);
    }
    void SetUserDefInfo(uint64_t tilingPtr, GLASSCORE_SITE) { rt::SetMatmulUserInfo(handle_, tilingPtr, site); }
    void SetSelfDefineData(uint64_t dataPtr, GLASSCORE_SITE) { rt::SetMatmulUserData(handle_, dataPtr, site); }

    template <bool sync = true>
    bool Iterate(bool enPartialSum = false, GLASSCORE_SITE)
    {
        return rt::IterateMatmul(handle_, sync, enPartialSum, nullptr, site);
    }
    template <bool sync = true, typename T>
    bool Iterate(bool enPartialSum, const OnCore<T>& localCmatrix, GLASSCORE_SITE)
    {
        const Local accumulator = localCmatrix.Ref();
        return rt::IterateMatmul(handle_, sync, enPartialSum, &accumulator, site);
    }

    // The last four parameters are deprecated, and go with doPad.
    template <bool sync = true, bool doPad = false>
    void GetTensorC(const OnCore<DstT>& co2Local, uint8_t enAtomic = 0, bool enSequentialWrite = false,
                    uint32_t /*height*/ = 0, uint32_t /*width*/ = 0, uint32_t /*srcGap*/ = 0, uint32_t /*dstGap*/ = 0,
                    GLASSCORE_SITE)
    {
        if constexpr (doPad) GLASSCORE_UNSUPPORTED("GetTensorC with doPad", std::bool_constant<doPad>);
        rt::GetMatmulTile(handle_, {co2Local.Ref(), enAtomic, enSequentialWrite, sync}, nullptr, site);
    }
    template <bool sync = true>
    void GetTensorC(const InGm<DstT>& gm, uint8_t enAtomic = 0, bool enSequentialWrite = false, GLASSCORE_SITE)
    {
        rt::GetMatmulTile(handle_, {gm.Ref(), enAtomic, enSequentialWrite, sync}, nullptr, site);
    }
    template <bool sync = true>
    void GetTensorC(const InGm<DstT>& gm, const OnCore<DstT>& co2Local, uint8_t enAtomic = 0,
                    bool enSequentialWrite = false, GLASSCORE_SITE)
    {
        const Local copy = co2Local.Ref();
        rt::GetMatmulTile(handle_, {gm.Ref(), enAtomic, enSequentialWrite, sync}, &copy, site);
    }
    template <bool sync = true>
    InGm<DstT> GetTensorC(uint8_t /*enAtomic*/ = 0, bool /*enSequentialWrite*/ = false, GLASSCORE_SITE)
    {
        return InGm<DstT>(rt::FindMatmulTile(handle_, site));
    }
    void AsyncGetTensorC(const OnCore<DstT>& c, GLASSCORE_SITE) { GetTensorC<false>(c, 0, true, 0, 0, 0, 0, site); }
    void WaitGetTensorC(GLASSCORE_SITE) { rt::WaitMatmulTile(handle_, site); }

    template <bool sync = true>
    void IterateAll(const InGm<DstT>& gm, uint8_t enAtomic = 0, bool enSequentialWrite = false,
                    bool waitIterateAll = false, bool fakeMsg = false, GLASSCORE_SITE)
    {
        rt::IterateMatmulAll(handle_, {gm.Ref(), enAtomic, enSequentialWrite, sync}, waitIterateAll, fakeMsg, site);
    }
    template <bool sync = true>
    void IterateAll(const OnCore<DstT>& ubCmatrix, uint8_t enAtomic = 0, GLASSCORE_SITE)
    {
        rt::IterateMatmulAll(handle_, {ubCmatrix.Ref(), enAtomic, false, sync}, false, false, site);
    }
    void WaitIterateAll(GLASSCORE_SITE) { rt::WaitMatmul(handle_, "WaitIterateAll", site); }

    // `c` is a GlobalTensor or a LocalTensor.
    template <bool sync = true, bool waitIterateBatch = false, template <typename> class Tensor>
    void IterateBatch(const Tensor<DstT>& c, uint32_t batchA, uint32_t batchB, bool enSequentialWrite,
                      uint32_t matrixStrideA = 0, uint32_t matrixStrideB = 0, uint32_t /*matrixStrideC*/ = 0,
                      bool enPartialSum = false, uint8_t enAtomic = 0, GLASSCORE_SITE)
    {
        rt::IterateMatmulBatch(handle_, {c.Ref(), enAtomic, enSequentialWrite, sync},
                               {batchA, batchB, matrixStrideA, matrixStrideB, enPartialSum}, waitIterateBatch, site);
    }
    // The form for cube-only kernels, which its bool tells from the other.
    template <template <typename> class Tensor, typename Bool, typename Integer, IfBool<Bool> = 0>
    void IterateBatch(const Tensor<DstT>& c, Bool enPartialSum, Integer enAtomic, bool enSequentialWrite,
                      uint32_t matrixStrideA = 0, uint32_t matrixStrideB = 0, uint32_t /*matrixStrideC*/ = 0,
                      GLASSCORE_SITE)
    {
        rt::IterateMatmulBatch(handle_, {c.Ref(), static_cast<uint8_t>(enAtomic), enSequentialWrite, true},
                               {0, 0, matrixStrideA, matrixStrideB, enPartialSum}, false, site);
    }
    template <bool sync = true, bool waitIterateBatch = false>
    void IterateNBatch(uint32_t batchLoop, uint32_t batchA, uint32_t batchB, bool /*enSequentialWrite*/,
                       uint32_t matrixStrideA = 0, uint32_t matrixStrideB = 0, uint32_t /*matrixStrideC*/ = 0,
                       GLASSCORE_SITE)
    {
        rt::IterateMatmulBatches(handle_, batchLoop, {batchA, batchB, matrixStrideA, matrixStrideB, false}, sync,
                                 waitIterateBatch, site);
    }
    template <bool sync = true>
    InGm<DstT> GetBatchTensorC(uint32_t /*batchA*/, uint32_t /*batchB*/, bool /*enSequentialWrite*/ = false,
                               GLASSCORE_SITE)
    {
        return InGm<DstT>(rt::GetMatmulBatch(handle_, nullptr, site));
    }
    template <bool sync = true>
    void GetBatchTensorC(const OnCore<DstT>& c, uint32_t /*batchA*/, uint32_t /*batchB*/,
                         bool /*enSequentialWrite*/ = false, GLASSCORE_SITE)
    {
        const Local copy = c.Ref();
        rt::GetMatmulBatch(handle_, &copy, site);
    }
    template <bool sync = true>
    InGm<DstT> GetBatchC(uint32_t batchA, uint32_t batchB, bool enSequentialWrite = false, GLASSCORE_SITE)
    {
        return GetBatchTensorC<sync>(batchA, batchB, enSequentialWrite, site);
    }
    template <bool sync = true>
    void GetBatchC(const OnCore<DstT>& c, uint32_t batchA, uint32_t batchB, bool enSequentialWrite = false,
                   GLASSCORE_SITE)
    {
        GetBatchTensorC<sync>(c, batchA, batchB, enSequentialWrite, site);
    }
    void WaitIterateBatch(GLASSCORE_SITE) { rt::WaitMatmul(handle_, "WaitIterateBatch", site); }

    template <typename... Arguments>
    void SetAntiQuantScalar(const Arguments&...)
    {
        GLASSCORE_UNSUPPORTED("SetAntiQuantScalar", void(Arguments...));
    }
    template <typename... Arguments>
    void SetAntiQuantVector(const Arguments&...)
    {
        GLASSCORE_UNSUPPORTED("SetAntiQuantVector", void(Arguments...));
    }
    template <typename Tensor>
    void SetSparseIndex(const Tensor&)
    {
        GLASSCORE_UNSUPPORTED("SetSparseIndex", Tensor);
    }

private:
    static constexpr MatmulTraits kTraits{
        kMatrixType<A_TYPE>,
        kMatrixType<B_TYPE>,
        kMatrixType<C_TYPE>,
        kMatrixType<BIAS_TYPE>,
        ConstantsOf(MM_CFG),
        {WrapCopyOut<MM_CB::DataCopyOutPtr>(), WrapCopyIn<MM_CB::CopyA1Ptr>(), WrapCopyIn<MM_CB::CopyB1Ptr>()},
        Policy::kTiles,
        served};

    MatmulHandle handle_{&kTraits};
    int16_t subBlock_ = -1;
};

// Lives from REGIST_MATMUL_OBJ to the end of its scope.
class MatmulSession {
public:
    template <typename... ObjectsAndTilings>
    MatmulSession(Site site, const AscendC::TPipe* /*pipe*/, uint8_t* workspace, ObjectsAndTilings&&... objects)
        : site_(site)
    {
#ifdef ASCENDC_CPU_DEBUG
        constexpr bool kNeedsWorkspace = false;  // The vendor's cpu mode brings its own
#else
        constexpr bool kNeedsWorkspace = true;
#endif
        Register(objects...);
        hasServed_ = rt::OpenMatmuls(workspace, kNeedsWorkspace, site);
    }
    MatmulSession(const MatmulSession&) = delete;
    MatmulSession& operator=(const MatmulSession&) = delete;
    ~MatmulSession() { rt::CloseMatmuls(site_); }

    bool HasServed() const { return hasServed_; }

private:
    void Register() {}
    template <typename Object>
    void Register(Object& object)
    {
        Register(object, nullptr);
    }
    template <typename Object, typename... Rest>
    void Register(Object& object, const TCubeTiling* tiling, Rest&... rest)
    {
        rt::RegisterMatmul(object.Handle(), tiling, site_);
        Register(rest...);
    }

    Site site_;
    bool hasServed_ = false;
};

#ifdef ASCENDC_CUBE_ONLY
constexpr bool kMatmulIsServed = false;
#else
constexpr bool kMatmulIsServed = GLASSCORE_SPLIT_CORES != 0;
#endif

}  // namespace glasscore

namespace AscendC {

template <class A_TYPE, class B_TYPE, class C_TYPE, class BIAS_TYPE = C_TYPE, const auto& MM_CFG = CFG_NORM,
          class MM_CB = MatmulCallBackFunc<>, MATMUL_POLICY_DEFAULT_OF(MatmulPolicy)>
class MatmulImpl
    : public glasscore::MatmulObject<A_TYPE, B_TYPE, C_TYPE, BIAS_TYPE, MM_CFG, MM_CB, MATMUL_POLICY<MM_CFG>, false> {};

template <class A_TYPE, class B_TYPE, class C_TYPE, class BIAS_TYPE = C_TYPE, const auto& MM_CFG = CFG_NORM,
          class MM_CB = MatmulCallBackFunc<>, MATMUL_POLICY_DEFAULT_OF(MatmulPolicy)>
class Matmul : public glasscore::MatmulObject<A_TYPE, B_TYPE, C_TYPE, BIAS_TYPE, MM_CFG, MM_CB, MATMUL_POLICY<MM_CFG>,
                                              glasscore::kMatmulIsServed> {};

}  // namespace AscendC

namespace matmul = AscendC;

// A cube core that serves vector cores does so here, and then leaves the function.
#define REGIST_MATMUL_OBJ(tpipe, workspace, ...)                                                                       \
    const ::glasscore::MatmulSession glasscoreMatmulSession(::glasscore::Site::Here(), tpipe, workspace, __VA_ARGS__); \
    if (glasscoreMatmulSession.HasServed()) return
