// Large stretches of host address space that are reused from launch to launch, since fresh pages are slow.
#pragma once

#include <sys/mman.h>

#include <cstdint>
#include <mutex>
#include <new>
#include <vector>

namespace glasscore {

// `guardBytes` that fault lie below the usable `bytes`, which hold what their last user left.
template <uint64_t bytes, uint64_t guardBytes = 0>
class PooledMapping {
public:
    PooledMapping() : start_(Take()) {}
    PooledMapping(const PooledMapping&) = delete;
    PooledMapping& operator=(const PooledMapping&) = delete;
    ~PooledMapping()
    {
        Pool& pool = ThePool();
        const std::lock_guard lock(pool.mutex);
        pool.unused.push_back(start_);
    }

    uint8_t* begin() const { return start_ + guardBytes; }
    uint8_t* end() const { return begin() + bytes; }
    bool InGuard(uint64_t address) const { return address - reinterpret_cast<uint64_t>(start_) < guardBytes; }

private:
    struct Pool {
        std::mutex mutex;
        std::vector<uint8_t*> unused;
    };

    static Pool& ThePool()
    {
        static Pool& pool = *new Pool;
        return pool;
    }

    static uint8_t* Take()
    {
        Pool& pool = ThePool();
        const std::lock_guard lock(pool.mutex);
        if (!pool.unused.empty()) {
            uint8_t* const start = pool.unused.back();
            pool.unused.pop_back();
            return start;
        }
        void* const start = mmap(nullptr, guardBytes + bytes, PROT_READ | PROT_WRITE,
                                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (start == MAP_FAILED) throw std::bad_alloc();
        // Little of it is used, and one touch of a huge page would cost 2 MB.
        madvise(start, guardBytes + bytes, MADV_NOHUGEPAGE);
        mprotect(start, guardBytes, PROT_NONE);
        return static_cast<uint8_t*>(start);
    }

    uint8_t* start_;
};

}  // namespace glasscore
