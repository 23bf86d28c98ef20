#include "machine/global_memory.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <map>

#include "machine/origin.h"
#include "machine/sizes.h"

namespace glasscore {
namespace {

constexpr uint64_t kGrain = 64 * 1024;  // A multiple of every host's page size
constexpr uint64_t kPreferredBase = 0x1240'0000'0000;
constexpr uint64_t kPreferredSpan = 256ULL << 30;
constexpr uint64_t kWideGap = 16 << 20;
constexpr uint64_t kMaxPoisonedBytes = 64 << 20;

// Far enough that a wrong offset lands in no other allocation.
constexpr uint64_t GapAfter(uint64_t bytes)
{
    return std::clamp<uint64_t>(RoundUp(bytes, kGrain), kWideGap, 1ULL << 30);
}

std::atomic<uint64_t> deviceBase{0};
std::atomic<uint64_t> deviceSpan{0};

// One sparse file, mapped twice: at the device addresses, which fault, and where the runtime works on it. Made-up
// addresses for borrowed arrays follow the first mapping.
class Arena {
public:
    Arena() : file_(memfd_create("glasscore-gm", MFD_CLOEXEC))
    {
        for (span_ = kPreferredSpan; span_ > kWideGap && !Map();) span_ /= 2;
        if (backing_ == nullptr) return;
        deviceBase = base_;
        deviceSpan = 2 * span_;
    }

    ByteRange LendingRange() const
    {
        if (backing_ == nullptr) return {kPreferredBase, kPreferredBase};
        return {base_ + span_ + kWideGap, base_ + 2 * span_};
    }

    AllocationPtr Allocate(Allocation::Kind kind, uint64_t bytes, uint64_t padding, uint64_t limit, Site site)
    {
        const std::lock_guard lock(mutex_);
        if (backing_ == nullptr || bytes > limit || allocated_ + bytes > limit) return nullptr;
        const uint64_t length = RoundUp(bytes + padding + 1, kGrain);
        uint64_t address = live_.size() < 1024 ? Place(length, GapAfter(bytes)) : 0;
        if (address == 0) address = Place(length, kGrain);
        if (address == 0) return nullptr;

        const bool visible = kind == Allocation::Kind::HostVisible;
        if (visible && !Protect(address, length, true)) return nullptr;
        uint8_t* const host = visible ? reinterpret_cast<uint8_t*>(address) : backing_ + (address - base_);
        // A large pool that is hardly used should cost the host nothing, and the checks do not need the pattern.
        if (visible || bytes <= kMaxPoisonedBytes) FillPoison(host, bytes + padding, 0);
        const Allocation::Layout layout{kind, address, bytes, padding, host};
        const AllocationPtr allocation(new Allocation(layout, false, site), [this, length](Allocation* unused) {
            Discard(unused->address, length);
            delete unused;
        });
        live_[address] = {allocation, length, visible ? 1U : 0U};
        allocated_ += bytes;
        return allocation;
    }

    void Free(const Allocation& allocation)
    {
        AllocationPtr last;  // Outlives the lock
        const std::lock_guard lock(mutex_);
        const auto entry = live_.find(allocation.address);
        if (entry == live_.end()) return;
        last = std::move(entry->second.allocation);
        allocated_ -= allocation.bytes;
        live_.erase(entry);
    }

    AllocationPtr FindNear(uint64_t address)
    {
        const std::lock_guard lock(mutex_);
        const auto next = live_.upper_bound(address);
        if (next != live_.begin()) {
            const AllocationPtr& before = std::prev(next)->second.allocation;
            if (address - before->address < before->bytes + GapAfter(before->bytes) * 3 / 4) return before;
        }
        return next != live_.end() && next->first - address < kWideGap / 4 ? next->second.allocation : nullptr;
    }

    uint64_t Allocated()
    {
        const std::lock_guard lock(mutex_);
        return allocated_;
    }

    void Expose(const Allocation& allocation, bool exposed)
    {
        const std::lock_guard lock(mutex_);
        const auto entry = live_.find(allocation.address);
        if (entry == live_.end()) return;
        uint32_t& exposures = entry->second.exposures;
        if (exposed ? exposures++ == 0 : --exposures == 0) Protect(entry->first, entry->second.length, exposed);
    }

private:
    struct Entry {
        AllocationPtr allocation;
        uint64_t length;
        uint32_t exposures;
    };

    bool Map()
    {
        if (file_ < 0 || ftruncate(file_, static_cast<off_t>(span_)) != 0) return false;
        void* const device =
            mmap(reinterpret_cast<void*>(kPreferredBase), 2 * span_, PROT_NONE, MAP_SHARED | MAP_NORESERVE, file_, 0);
        if (device == MAP_FAILED) return false;
        void* const backing = mmap(nullptr, span_, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE, file_, 0);
        if (backing == MAP_FAILED) {
            munmap(device, 2 * span_);
            return false;
        }
        // A core dump would write out every hole.
        madvise(device, 2 * span_, MADV_DONTDUMP);
        madvise(backing, span_, MADV_DONTDUMP);
        base_ = reinterpret_cast<uint64_t>(device);
        backing_ = static_cast<uint8_t*>(backing);
        next_ = base_ + kWideGap;
        return true;
    }

    // Goes round the arena, so that freed addresses rest as long as they can. 0 if nothing fits.
    uint64_t Place(uint64_t length, uint64_t gap)
    {
        for (uint64_t address : {next_, base_ + kWideGap}) {
            auto entry = live_.upper_bound(address);
            if (entry != live_.begin()) --entry;
            for (; entry != live_.end() && entry->first < address + length + gap; ++entry) {
                if (entry->first + entry->second.length > address) address = entry->first + entry->second.length + gap;
            }
            if (address + length + gap > base_ + span_) continue;
            next_ = address + length + gap;
            return address;
        }
        return 0;
    }

    static bool Protect(uint64_t address, uint64_t length, bool exposed)
    {
        return mprotect(reinterpret_cast<void*>(address), length, exposed ? PROT_READ | PROT_WRITE : PROT_NONE) == 0;
    }

    void Discard(uint64_t address, uint64_t length) const
    {
        Protect(address, length, false);
        fallocate(file_, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, static_cast<off_t>(address - base_),
                  static_cast<off_t>(length));
    }

    std::mutex mutex_;
    int file_;
    uint64_t span_ = 0;
    uint64_t base_ = 0;
    uint8_t* backing_ = nullptr;
    uint64_t next_ = 0;
    uint64_t allocated_ = 0;
    std::map<uint64_t, Entry> live_;
};

Arena& TheArena()
{
    static Arena& arena = *new Arena;
    return arena;
}

uint64_t HostMemoryBytes() { return static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE); }

}  // namespace

AllocationPtr AllocateGlobal(Allocation::Kind kind, uint64_t bytes, uint64_t padding, uint64_t limit, Site site)
{
    static const uint64_t kHostBytes = HostMemoryBytes();
    return TheArena().Allocate(kind, bytes, padding, std::min(limit, kHostBytes), site);
}

void FreeGlobal(const Allocation& allocation) { TheArena().Free(allocation); }
AllocationPtr FindGlobalNear(uint64_t address) { return TheArena().FindNear(address); }
uint64_t AllocatedBytes() { return TheArena().Allocated(); }
bool IsDeviceAddress(uint64_t address) { return address - deviceBase < deviceSpan; }
void ExposeGlobal(const Allocation& allocation, bool exposed) { TheArena().Expose(allocation, exposed); }

ByteRange LendingRange() { return TheArena().LendingRange(); }
uint64_t SpacedOut(uint64_t bytes) { return RoundUp(bytes, kGrain) + GapAfter(bytes); }

}  // namespace glasscore
