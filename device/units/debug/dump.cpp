// DumpTensor, in the layout of the vendor's tools. A dump is no access: it neither races nor orders anything.
#include <cstring>

#include "glasscore/abi/floats.h"
#include "units/debug/format.h"
#include "units/transfer/transfer.h"

namespace glasscore {
namespace {

constexpr uint64_t kMaxDumpBytes = uint64_t{30} * 1024;
constexpr uint64_t kMaxCells = 1 << 20;

std::string TypeName(DType type)
{
    if (type == DType::Half) return "float16";
    return type == DType::Float ? "float32" : NameOf(type);
}

std::string ValueText(DType type, const uint8_t* values, uint64_t index)
{
    const uint32_t width = BitsOf(type);
    uint64_t bits = 0;
    std::memcpy(&bits, values + index * width / 8, width / 8);
    switch (type) {
        case DType::Half: return Text(HalfBitsToFloat(static_cast<uint16_t>(bits)));
        case DType::BFloat16: return Text(BFloat16BitsToFloat(static_cast<uint16_t>(bits)));
        case DType::Float: return Text(BitsToFloat(static_cast<uint32_t>(bits)));
        case DType::Int8:
        case DType::Int16:
        case DType::Int32:
        case DType::Int64: return Text(static_cast<int64_t>(bits << (64 - width)) >> (64 - width));
        default: return Text(bits);
    }
}

std::string Row(DType type, const uint8_t* values, uint64_t count)
{
    std::string text = "[";
    for (uint64_t i = 0; i < count; i++) text += (i == 0 ? "" : ", ") + ValueText(type, values, i);
    return text + "]\n";
}

// Saturates past kMaxCells.
uint64_t CellsOf(const ShapeInfo& shape)
{
    uint64_t cells = 1;
    for (uint32_t dim = 0; dim < shape.shapeDim; dim++) cells = std::min(cells * shape.shape[dim], kMaxCells + 1);
    return cells;
}

std::string Table(DType type, const uint8_t* values, uint64_t count, const ShapeInfo& shape)
{
    const uint64_t cells = CellsOf(shape);
    std::string text;
    if (cells != count) {
        for (uint32_t dim = 0; dim < shape.shapeDim; dim++) text += Text(dim == 0 ? "" : ", ", shape.shape[dim]);
        text = Text("shape is [", text, "], dumpSize is ", count,
                    cells < count ? ", dumpSize is greater than shapeSize.\n" : ", data is not enough.\n");
    }
    // How many dimensions start at this cell.
    const auto starting = [&](uint64_t cell) {
        uint32_t dims = 0;
        for (uint32_t dim = shape.shapeDim; dim > 0 && cell % shape.shape[dim - 1] == 0; dims++)
            cell /= shape.shape[--dim];
        return dims;
    };
    for (uint64_t cell = 0; cell < cells; cell++) {
        const uint32_t ending = starting(cell + 1);
        text += std::string(starting(cell), '[') + (cell < count ? ValueText(type, values, cell) : "-");
        text += std::string(ending, ']') + (cell + 1 == cells ? "\n" : ending != 0 ? ",\n" : ",");
    }
    return text;
}

bool CheckShape(Core& core, const char* api, const ShapeInfo& shape, Site site)
{
    return core.InRange(shape.shapeDim, 1, ShapeInfo::kMaxRank, api, "shapeDim", site) &&
           core.InRange(static_cast<int64_t>(CellsOf(shape)), 0, kMaxCells, api, "the size of shapeInfo", site);
}

}  // namespace

void rt::DumpTensor(const char* api, const Endpoint& tensor, uint32_t label, uint32_t count, const ShapeInfo* shape,
                    Site site)
{
    Core& core = Core::Current(site);
    const DType type = TypeOf(tensor);
    const uint64_t bytes = uint64_t{count} * ElementBytes(tensor);
    const bool placed = !tensor.inGm && tensor.local.buffer != 0;
    if (placed && !core.Has(SpaceOf(tensor.local.position, core.chip()))) return;
    if (!FitsPrintBuffer(core, api, bytes, kMaxDumpBytes, site)) return;
    if (shape != nullptr && !CheckShape(core, api, *shape, site)) return;

    Op op(api, Pipe::All, site);
    const Region region = Region::Run(AddressOf(tensor), bytes);
    const Operand& operand = tensor.inGm ? op.Add("tensor", Access::Read, tensor.global, region)
                                         : op.Add("tensor", Access::Read, tensor.local, region);
    core.Prepare(op);
    // Past its buffer a local tensor shows its neighbour, as on the chip. Past an allocation there is nothing to show.
    const ByteRange inside =
        operand.global ? operand.valid.Within({region.address, operand.end}) : ByteRange{region.address, operand.end};
    const uint64_t shown =
        !inside.Empty() && inside.begin == region.address ? inside.Bytes() / ElementBytes(tensor) : 0;
    const uint8_t* values = shown != 0 ? operand.host + region.address : nullptr;

    core.Print(Text("DumpTensor: desc=", label, ", addr=", Hex(region.address), ", data_type=", TypeName(type),
                    ", position=", operand.space, ", dump_size=", count, "\n",
                    shape != nullptr ? Table(type, values, shown, *shape) : Row(type, values, shown)));
}

void rt::DumpPointer(const volatile void* pointer, DType type, uint32_t label, uint32_t count, Site site)
{
    Space space{};
    uint32_t address = 0;
    const bool onChip = Core::Current(site).memory.Locate(reinterpret_cast<uint64_t>(pointer), space, address);
    const Endpoint tensor = onChip ? Endpoint(LocalAt(pointer, type, site)) : Endpoint(GlobalAt(pointer, type));
    DumpTensor("asc_dump", tensor, label, count, nullptr, site);
}

}  // namespace glasscore
