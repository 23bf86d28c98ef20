#include "library/platform/platforms.h"

#include <algorithm>
#include <cstdio>
#include <map>
#include <mutex>
#include <sstream>

#include "host/process.h"
#include "machine/text.h"
#include "tiling/platform/platform_ascendc.h"

namespace glasscore {
namespace {

std::mutex mutex;

// Keyed by the name in lower case. Never destroyed: a user's static objects may ask until the process ends.
std::map<std::string, fe::PlatFormInfos>& KnownChips()
{
    static auto* chips = new std::map<std::string, fe::PlatFormInfos>;
    return *chips;
}

std::string Lower(std::string name)
{
    std::transform(name.begin(), name.end(), name.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return name;
}

fe::PlatFormInfos* Known(const std::string& name)
{
    const auto found = KnownChips().find(Lower(name));
    return found != KnownChips().end() ? &found->second : nullptr;
}

// The setting `platforms` has a name and its figures for each chip: see glasscore/chips/platforms.py.
fe::PlatFormInfos* ChipOf(const Settings& settings)
{
    const std::lock_guard lock(mutex);
    if (KnownChips().empty()) {
        std::istringstream words(settings.values.String("platforms"));
        for (std::string name; words >> name;) {
            fe::PlatFormInfos& chip = KnownChips()[Lower(name)];
            words >> chip.arch >> chip.cubeCores >> chip.vectorCores >> chip.extraVectorCores >> chip.ubBytes >>
                chip.l1Bytes >> chip.l0aBytes >> chip.l0bBytes >> chip.l0cBytes >> chip.biasTableBytes >>
                chip.fixpipeBufferBytes >> chip.l2Bytes >> chip.memoryBytes >> chip.l2BytesPerCycle >>
                chip.memoryBytesPerCycle;
        }
    }
    return Known(settings.chip.name);
}

}  // namespace

fe::PlatFormInfos* FindPlatform(const char* name)
{
    fe::PlatFormInfos* current = ChipOf(Process::Turn().process.settings);
    return name == nullptr || *name == 0 ? current : Known(name);
}

void WarnOnHost(Site site, const std::string& message)
{
    const Process::Turn turn;
    if (Finding* finding = turn.process.Report("bad-parameter", Severity::Warning, site)) finding->Says(message);
}

}  // namespace glasscore

namespace platform_ascendc {
namespace {

constexpr uint32_t kMiB = 1U << 20;

}  // namespace

const fe::PlatFormInfos& PlatformAscendC::Chip() const
{
    return chip_ != nullptr ? *chip_ : *glasscore::FindPlatform(nullptr);
}

uint32_t PlatformAscendC::CalcTschNumBlocks(uint32_t sliceNum, uint32_t aicCoreNum, uint32_t aivCoreNum) const
{
    if (aicCoreNum == 0 || aivCoreNum < aicCoreNum) return sliceNum;
    const uint32_t vectorCoresInBlock = aivCoreNum / aicCoreNum;
    return (sliceNum + vectorCoresInBlock - 1) / vectorCoresInBlock;
}

SocVersion PlatformAscendC::GetSocVersion() const
{
    switch (GetCurNpuArch()) {
        case NpuArch::DAV_1001: return SocVersion::ASCEND910;
        case NpuArch::DAV_2002: return SocVersion::ASCEND310P;
        case NpuArch::DAV_2201: return SocVersion::ASCEND910B;
        case NpuArch::DAV_3002: return SocVersion::ASCEND310B;
        default: return SocVersion::RESERVED_VERSION;
    }
}

void PlatformAscendC::GetCoreMemSize(const CoreMemType& memType, uint64_t& size) const
{
    const fe::PlatFormInfos& chip = Chip();
    switch (memType) {
        case CoreMemType::L0_A: size = chip.l0aBytes; break;
        case CoreMemType::L0_B: size = chip.l0bBytes; break;
        case CoreMemType::L0_C: size = chip.l0cBytes; break;
        case CoreMemType::L1: size = chip.l1Bytes; break;
        case CoreMemType::L2: size = chip.l2Bytes; break;
        case CoreMemType::UB: size = chip.ubBytes - reservedUbBytes_; break;
        case CoreMemType::HBM: size = chip.memoryBytes; break;
        case CoreMemType::FB: size = chip.fixpipeBufferBytes; break;
        case CoreMemType::BT: size = chip.biasTableBytes; break;
        default: size = 0;
    }
}

void PlatformAscendC::GetCoreMemBw(const CoreMemType& memType, uint64_t& bwSize) const
{
    bwSize = 0;
    if (memType == CoreMemType::L2) bwSize = Chip().l2BytesPerCycle;
    if (memType == CoreMemType::HBM) bwSize = Chip().memoryBytesPerCycle;
}

// As AscendC::RESERVED_WORKSPACE.
uint32_t PlatformAscendC::GetLibApiWorkSpaceSize() const
{
    const NpuArch arch = GetCurNpuArch();
    return (arch == NpuArch::DAV_2201 || arch == NpuArch::DAV_3002 ? 16 : 2) * kMiB;
}

// The manual gives no figure for these two. A mebibyte holds the messages of every core of the largest chip.
uint32_t PlatformAscendC::GetResGroupBarrierWorkSpaceSize() const { return kMiB; }
uint32_t PlatformAscendC::GetResCubeGroupWorkSpaceSize() const { return kMiB; }

PlatformAscendC* PlatformAscendCManager::GetInstance(const char* customSocVersion)
{
    using namespace glasscore;
    static auto* instances = new std::map<fe::PlatFormInfos*, PlatformAscendC>;
    static fe::PlatFormInfos* programChip = nullptr;

    fe::PlatFormInfos* chip = FindPlatform(customSocVersion);
    if (chip == nullptr) {
        WarnOnHost(Site::AtCode(__builtin_return_address(0)),
                   Text("PlatformAscendCManager::GetInstance returns null: there is no chip named ", customSocVersion));
        return nullptr;
    }
    const std::lock_guard lock(mutex);
    chip = programChip = programChip != nullptr ? programChip : chip;
    return &instances->try_emplace(chip, chip).first->second;
}

}  // namespace platform_ascendc
