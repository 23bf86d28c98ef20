// What a tiling function is given, and where it leaves its decisions.
#pragma once

#include "exe_graph/runtime/extended_kernel_context.h"
#include "exe_graph/runtime/tiling_data.h"
#include "platform/platform_infos_def.h"

namespace gert {

// What the function that fills an operator's CompileInfo is given.
class TilingParseContext : public ExtendedKernelContext {
public:
    TilingParseContext(glasscore::operators::Node& node, fe::PlatFormInfos* platform, void* compileInfo)
        : ExtendedKernelContext(node), platform_(platform), compileInfo_(compileInfo)
    {
    }

    fe::PlatFormInfos* GetPlatformInfo() const { return platform_; }
    const char* GetCompiledJson() const { return "{}"; }
    template <typename T>
    T* GetCompiledInfo()
    {
        return static_cast<T*>(compileInfo_);
    }

private:
    fe::PlatFormInfos* platform_;
    void* compileInfo_;
};

class TilingContext : public ExtendedKernelContext {
public:
    TilingContext(glasscore::operators::Node& node, fe::PlatFormInfos* platform, const void* compileInfo,
                  TilingData data)
        : ExtendedKernelContext(node), platform_(platform), compileInfo_(compileInfo), data_(data)
    {
    }

    const StorageShape* GetInputShape(size_t index) const { return ShapeOf(Inputs().At(index)); }
    const StorageShape* GetRequiredInputShape(size_t port) const { return GetDynamicInputShape(port, 0); }
    const StorageShape* GetOptionalInputShape(size_t port) const { return GetDynamicInputShape(port, 0); }
    const StorageShape* GetDynamicInputShape(size_t port, size_t member) const
    {
        return ShapeOf(Inputs().At(port, member));
    }
    const StorageShape* GetOutputShape(size_t index) const { return ShapeOf(Outputs().At(index)); }

    fe::PlatFormInfos* GetPlatformInfo() const { return platform_; }
    int32_t GetDeterministic() const { return 0; }
    const void* GetCompileInfo() const { return compileInfo_; }
    template <typename T>
    const T* GetCompileInfo() const
    {
        return static_cast<const T*>(compileInfo_);
    }

    TilingData* GetRawTilingData() { return &data_; }
    template <typename T>
    T* GetTilingData()
    {
        if (sizeof(T) > data_.GetCapacity()) return nullptr;
        data_.SetDataSize(sizeof(T));
        return static_cast<T*>(data_.GetData());
    }

    // Null if there would be too many.
    size_t* GetWorkspaceSizes(size_t count)
    {
        if (count > kMaxWorkspaces) return nullptr;
        workspaceCount_ = count;
        return workspaces_;
    }
    size_t GetWorkspaceNum() const { return workspaceCount_; }

    uint64_t GetTilingKey() const { return key_; }
    ge::graphStatus SetTilingKey(uint64_t key) { return Set(key_, key); }
    uint32_t GetBlockDim() const { return blocks_; }
    ge::graphStatus SetBlockDim(uint32_t blocks) { return Set(blocks_, blocks); }
    uint32_t GetSimdNumBlocks() const { return blocks_; }
    ge::graphStatus SetSimdNumBlocks(uint32_t blocks) { return SetBlockDim(blocks); }
    bool NeedAtomic() const { return needAtomic_; }
    ge::graphStatus SetNeedAtomic(bool needed) { return Set(needAtomic_, needed); }

    // These matter only where launches overlap, or to an AI CPU.
    uint32_t GetScheduleMode() const { return scheduleMode_; }
    ge::graphStatus SetScheduleMode(uint32_t mode) { return Set(scheduleMode_, mode); }
    int32_t GetTilingCond() const { return condition_; }
    ge::graphStatus SetTilingCond(int32_t condition) { return Set(condition_, condition); }
    uint32_t GetAicpuBlockDim() const { return cpuBlocks_; }
    ge::graphStatus SetAicpuBlockDim(uint32_t blocks) { return Set(cpuBlocks_, blocks); }

private:
    enum : size_t { kMaxWorkspaces = 16 };

    static const StorageShape* ShapeOf(const Tensor* tensor)
    {
        return tensor != nullptr ? &tensor->GetShape() : nullptr;
    }

    template <typename T>
    static ge::graphStatus Set(T& member, T value)
    {
        member = value;
        return ge::GRAPH_SUCCESS;
    }

    fe::PlatFormInfos* platform_;
    const void* compileInfo_;
    TilingData data_;
    size_t workspaces_[kMaxWorkspaces] = {};
    size_t workspaceCount_ = 0;
    uint64_t key_ = 0;
    uint32_t blocks_ = 0;
    uint32_t scheduleMode_ = 0;
    uint32_t cpuBlocks_ = 0;
    int32_t condition_ = 0;
    bool needAtomic_ = true;
};

}  // namespace gert
