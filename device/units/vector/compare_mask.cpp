#include "units/vector/compare_mask.h"

#include <cstring>

#include "glasscore/abi/elementwise.h"

namespace glasscore {

void Spoil(Core& core, const Op& op, uint64_t address, uint64_t bytes)
{
    Op rest(op.name, op.pipe, op.site);
    rest.Add(op.operands[0].name, Access::Update, op.operands[0].local, Region::Run(address, bytes)).alignment = 1;
    rest.continues = true;
    rest.taint = TaintAll;
    core.Issue(rest);
}

void rt::SetCmpMask(Local src, Site site)
{
    Core& core = Core::Current(site);
    if (!core.Has(Pipe::V)) return;
    CompareMask* const mask = &core.State<CompareMask>();
    Op op("SetCmpMask", Pipe::V, site);
    op.Add("src", Access::Read, src, Region::Run(src.address, CompareMask::kBytes)).alignment = CompareMask::kBytes;
    op.parameters = &mask;
    op.compute = [](const Op& self, const Packed& data) {
        std::memcpy(self.Parameters<CompareMask*>()->bits.data(), data.operand[0], CompareMask::kBytes);
    };
    op.taint = [](const Op& self, const Packed& unwritten, const Packed& /*data*/) {
        std::memcpy(self.Parameters<CompareMask*>()->unwritten.data(), unwritten.operand[0], CompareMask::kBytes);
    };
    mask->unwritten.fill(0);
    core.Issue(op);
}

void rt::GetCmpMask(Local dst, Site site)
{
    Core& core = Core::Current(site);
    if (!core.Has(Pipe::V)) return;
    const auto& mask = core.State<CompareMask>();
    Op op("GetCmpMask", Pipe::V, site);
    op.Add("dst", Access::Write, dst, Region::Run(dst.address, CompareMask::kBytes)).alignment = CompareMask::kBytes;
    op.parameters = mask.bits.data();
    op.compute = [](const Op& self, const Packed& data) {
        std::memcpy(data.operand[0], self.parameters, CompareMask::kBytes);
    };
    core.Issue(op);
    for (uint32_t i = 0; i < CompareMask::kBytes; i++) {
        if (mask.unwritten[i] != 0) Spoil(core, op, dst.address + i, 1);
    }
}

}  // namespace glasscore
