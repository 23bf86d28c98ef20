// Static tensors, shapes, tags, and the printing of cpu mode.
#include <algorithm>
#include <cstring>
#include <fstream>
#include <map>
#include <sstream>

#include "glasscore/abi/tensor.h"
#include "glasscore/api/half.h"
#include "machine/launch.h"
#include "units/resources/resources.h"

namespace glasscore {
namespace {

struct ShapeOrder {
    static auto Key(const ShapeInfo& info) { return std::tie(info.shapeDim, info.originalShapeDim, info.dataFormat); }
    bool operator()(const ShapeInfo& a, const ShapeInfo& b) const
    {
        if (Key(a) != Key(b)) return Key(a) < Key(b);
        const int order = std::memcmp(a.shape, b.shape, sizeof(a.shape));
        return order != 0 ? order < 0 : std::memcmp(a.originalShape, b.originalShape, sizeof(a.originalShape)) < 0;
    }
};

struct TensorNotes : CoreState {
    std::vector<ShapeInfo> shapes{1};
    std::map<ShapeInfo, uint16_t, ShapeOrder> shapeIds;
    std::map<uint16_t, int32_t> tags;  // By buffer
    uint8_t* systemWorkspace = nullptr;
};

bool WatchesPointers(const Core& core) { return core.launch().KernelOf(core.Identity().kind).rawPointers; }

std::vector<uint8_t> BytesIn(Core& core, Local tensor, uint64_t bytes, Site site)
{
    std::vector<uint8_t> contents(bytes);
    core.Peek(tensor, Region::Run(tensor.address, bytes), contents.data(), site);
    return contents;
}

void PrintElement(std::ostream& out, DType type, const uint8_t* data, uint32_t index)
{
    const uint32_t bits = BitsOf(type);
    uint64_t value = 0;
    std::memcpy(&value, data + uint64_t{index} * bits / 8, (bits + 7) / 8);
    switch (type) {
        case DType::Int4: out << static_cast<int>(int4b_t(static_cast<int>(value >> (index % 2 * 4)))); break;
        case DType::Half: out << ValueOfBits<half>(value); break;
        case DType::BFloat16: out << ValueOfBits<bfloat16_t>(value); break;
        case DType::Float: out << ValueOfBits<float>(value); break;
        case DType::Double: out << ValueOfBits<double>(value); break;
        case DType::Int8:
        case DType::Int16:
        case DType::Int32:
        case DType::Int64: out << (static_cast<int64_t>(value << (64 - bits)) >> (64 - bits)); break;
        default: out << value;
    }
}

}  // namespace

namespace rt {

Local StaticTensor(Position position, uint32_t address, uint64_t bytes, Site site)
{
    return resources::PlaceTensor(Core::Current(site), position, BufferKind::Static, address, bytes, site);
}

void* ReferToLocal(Local tensor, uint64_t offset, uint32_t bytes, Site site)
{
    Core& core = Core::Current(site);
    const uint64_t address = tensor.address + offset;
    // The hooks know no tensor, so one that strays from its buffer is reported here.
    const bool inside = core.buffers.Knows(tensor.buffer) && address >= core.buffers[tensor.buffer].begin &&
                        address + bytes <= core.buffers[tensor.buffer].end;
    if (inside && WatchesPointers(core)) return LocalPointer(tensor.position, address);
    return const_cast<void*>(ReadLocal(tensor, offset, bytes, site));
}

void* ReferToGlobal(uint8_t* base, uint8_t* address, uint32_t bytes, Site site)
{
    return WatchesPointers(Core::Current(site)) ? address : const_cast<void*>(ReadGlobal(base, address, bytes, site));
}

void ReportMissingSize(Site site)
{
    if (Finding* finding = Core::Current(site).Report("bad-parameter", Severity::Warning, site)) {
        finding
            ->Says("GetSize is called on a GlobalTensor that was given no size", "this is 0, whatever the memory holds")
            .Help("pass the element count too: `SetGlobalBuffer(address, count)`");
    }
}

uint16_t KeepShape(const ShapeInfo& shape, Site site)
{
    Core& core = Core::Current(site);
    core.InRange(std::max(shape.shapeDim, shape.originalShapeDim), 0, ShapeInfo::kMaxRank, "SetShapeInfo", "shapeDim",
                 site);
    auto& notes = core.State<TensorNotes>();
    if (notes.shapes.size() > UINT16_MAX) core.Unsupported(site, "more than 65535 different ShapeInfo values");
    const auto [entry, added] = notes.shapeIds.try_emplace(shape, notes.shapes.size());
    if (added) notes.shapes.push_back(shape);
    return entry->second;
}

ShapeInfo KeptShape(uint16_t id, Site site)
{
    const auto& shapes = Core::Current(site).State<TensorNotes>().shapes;
    return id < shapes.size() ? shapes[id] : ShapeInfo();
}

void SetUserTag(Local tensor, int32_t tag, Site site)
{
    Core::Current(site).State<TensorNotes>().tags[tensor.buffer] = tag;
}

int32_t UserTag(Local tensor, Site site) { return Core::Current(site).State<TensorNotes>().tags[tensor.buffer]; }

void SetSystemWorkspace(uint8_t* workspace, Site site)
{
    Core::Current(site).State<TensorNotes>().systemWorkspace = workspace;
}

uint8_t* SystemWorkspace(Site site) { return Core::Current(site).State<TensorNotes>().systemWorkspace; }

void PrintTensor(Local tensor, uint32_t count, Site site)
{
    Core& core = Core::Current(site);
    const uint32_t bits = BitsOf(tensor.type), perLine = kBlockBytes * 8 / bits;
    count = static_cast<uint32_t>(std::min<uint64_t>(count, uint64_t{tensor.bytes} * 8 / bits));
    const std::vector<uint8_t> contents = BytesIn(core, tensor, CeilDiv(uint64_t{count} * bits, 8), site);
    std::ostringstream out;
    out.fill('0');
    for (uint32_t i = 0; i < count; i++) {
        if (i % perLine == 0) {
            out.width(4);
            out << i << ':';
        }
        out << ' ';
        PrintElement(out, tensor.type, contents.data(), i);
        if ((i + 1) % perLine == 0 || i + 1 == count) out << '\n';
    }
    core.Print(out.str());
}

int32_t SaveTensor(Local tensor, const char* path, Site site)
{
    const std::vector<uint8_t> contents = BytesIn(Core::Current(site), tensor, tensor.bytes, site);
    std::ofstream file(path, std::ios::binary);
    file.write(reinterpret_cast<const char*>(contents.data()), static_cast<std::streamsize>(contents.size()));
    file.close();
    return file ? 0 : -1;
}

}  // namespace rt
}  // namespace glasscore
