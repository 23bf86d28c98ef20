// What a core remembers about tensors besides their bytes.
#pragma once

#include "glasscore/abi/types.h"

namespace glasscore {

enum class DataFormat : uint8_t { ND, NZ, NCHW, NC1HWC0, NHWC, NCDHW, NDC1HWC0, FRACTAL_Z_3D };

struct ShapeInfo {
    static constexpr uint8_t kMaxRank = 8;

    constexpr ShapeInfo() = default;
    constexpr ShapeInfo(uint8_t rank, const uint32_t sizes[], uint8_t originalRank, const uint32_t originalSizes[],
                        DataFormat format)
        : shapeDim(rank), originalShapeDim(originalRank), dataFormat(format)
    {
        for (uint8_t i = 0; i < rank && i < kMaxRank; i++) shape[i] = sizes[i];
        for (uint8_t i = 0; i < originalRank && i < kMaxRank; i++) originalShape[i] = originalSizes[i];
    }
    constexpr ShapeInfo(uint8_t rank, const uint32_t sizes[], DataFormat format = DataFormat::ND)
        : ShapeInfo(rank, sizes, rank, sizes, format)
    {
    }

    uint8_t shapeDim = 0;
    uint8_t originalShapeDim = 0;
    uint32_t shape[kMaxRank] = {};
    uint32_t originalShape[kMaxRank] = {};
    DataFormat dataFormat = DataFormat::ND;
};

namespace rt {

// A tensor at an address of the kernel's own choice.
GLASSCORE_EXPORT Local StaticTensor(Position position, uint32_t address, uint64_t bytes, Site site);

// What `tensor(index)` refers to. A reference cannot tell a load from a store, so source that may store through one
// is built with pointer hooks, which see the access itself. In any other source it is a load.
GLASSCORE_EXPORT void* ReferToLocal(Local tensor, uint64_t offset, uint32_t bytes, Site site);
GLASSCORE_EXPORT void* ReferToGlobal(uint8_t* base, uint8_t* address, uint32_t bytes, Site site);

// GetSize on a GlobalTensor that was given only an address.
GLASSCORE_EXPORT void ReportMissingSize(Site site);

// The id for Local::shape, and back. Id 0 is the empty shape.
GLASSCORE_EXPORT uint16_t KeepShape(const ShapeInfo& shape, Site site);
GLASSCORE_EXPORT ShapeInfo KeptShape(uint16_t id, Site site);

// A tag belongs to the buffer, so it travels through a queue.
GLASSCORE_EXPORT int32_t UserTag(Local tensor, Site site);
GLASSCORE_EXPORT void SetUserTag(Local tensor, int32_t tag, Site site);

GLASSCORE_EXPORT void PrintTensor(Local tensor, uint32_t count, Site site);
GLASSCORE_EXPORT int32_t SaveTensor(Local tensor, const char* path, Site site);

}  // namespace rt
}  // namespace glasscore
