// The chip and the options of a run, as the Python side hands them over.
#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>

#include "glasscore/abi/types.h"

namespace glasscore {

enum class Space : uint8_t { GM, UB, L1, L0A, L0B, L0C, BiasTable, FixpipeBuffer };
constexpr size_t kSpaceCount = 8;
const char* NameOf(Space space);

// Lines of `key=value`. A lookup with no fallback throws std::runtime_error if the key is missing.
class KeyValues {
public:
    explicit KeyValues(std::string_view text);

    bool Has(std::string_view key) const { return values_.find(key) != values_.end(); }
    const std::string& String(std::string_view key) const;
    double Number(std::string_view key) const;
    double Number(std::string_view key, double fallback) const { return Has(key) ? Number(key) : fallback; }

private:
    std::map<std::string, std::string, std::less<>> values_;
};

struct Chip {
    std::string name;
    uint32_t arch;    // __NPU_ARCH__
    bool splitCores;  // Cube and vector units are separate cores
    uint32_t cubeCores;
    uint32_t vectorCores;
    uint32_t eventIds;                           // For each pair of pipes
    bool ordersVectorOps;                        // The vector pipe needs no barrier between dependent instructions
    bool hostSharesMemory;                       // The host may dereference device memory
    uint64_t memoryBytes;                        // Of GM
    std::array<uint32_t, kSpaceCount> capacity;  // Of each local memory; 0 if the chip has none
};

struct Settings {
    explicit Settings(std::string_view text);

    // Whether the support table's entry for `api` lists `word` (or `*`) for this chip. Too slow for every op.
    bool Supports(std::string_view api, std::string_view word) const;

    KeyValues values;
    Chip chip;
    bool check;
    bool stopAtError;  // Trap, for a debugger
    bool timingOnly;   // Skip arithmetic and data
    bool profile;      // Keep what `glasscore profile` shows
    bool warmL2;       // L2 keeps its contents from launch to launch
    uint32_t jobs;
    double timeoutSeconds;  // For one launch; 0 for none
};

}  // namespace glasscore
