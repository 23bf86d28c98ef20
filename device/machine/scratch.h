// Temporary host memory for one instruction.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace glasscore {

// A stack of allocations that is reused from op to op. A stopped core is not unwound, so runtime code takes its
// arrays from here rather than from the heap.
class Scratch {
public:
    // Gives back, when it ends, all that was taken during its life.
    class Scope {
    public:
        explicit Scope(Scratch& scratch) : scratch_(scratch), slab_(scratch.slab_), used_(scratch.used_) {}
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
        ~Scope()
        {
            scratch_.slab_ = slab_;
            scratch_.used_ = used_;
        }

        template <typename T>
        T* Take(size_t count)
        {
            return reinterpret_cast<T*>(scratch_.Take(count * sizeof(T)));
        }

    private:
        Scratch& scratch_;
        size_t slab_;
        size_t used_;
    };

    void Reset() { slab_ = used_ = 0; }

private:
    // The host's wide loads are slow where they straddle two cache lines.
    struct alignas(64) Line {
        uint8_t bytes[64];
    };

    struct Slab {
        std::unique_ptr<Line[]> lines;
        size_t size;
    };

    uint8_t* Take(size_t bytes);

    std::vector<Slab> slabs_;
    size_t slab_ = 0;
    size_t used_ = 0;
};

}  // namespace glasscore
