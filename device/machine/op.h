// One device instruction. An API call fills in an Op and hands it to Core::Issue; the executor, the checks and the
// timing model know nothing else about the call.
#pragma once

#include "glasscore/abi/types.h"
#include "machine/region.h"
#include "machine/settings.h"
#include "machine/sizes.h"

namespace glasscore {

class Allocation;
struct Op;

constexpr uint32_t kMaxOperands = 6;

constexpr uint8_t PipeBit(Pipe pipe) { return static_cast<uint8_t>(1U << static_cast<uint32_t>(pipe)); }

enum class Access : uint8_t { Read, Write, Update };

enum class Role : uint8_t {
    Data,
    Control,  // Steers the op (a selection mask): a taint function that moves shadows sees its real bytes
    Address,  // Its lanes are offsets: an unwritten one is an error at once
    Scratch   // The op leaves it with no defined value
};

struct Operand {
    Region region;  // An offset in local memory, or a device address in GM
    const char* name;
    Access access;
    Role role;
    bool global;
    DType type;
    uint8_t laneBits;      // From the type; 1 for a bit mask
    uint16_t alignment;    // Required of the address; 0 for the memory's usual rule
    uint16_t blockStride;  // Of a vector operand, in blocks: the timing model finds bank conflicts from these
    uint16_t repeatStride;
    Local local;    // If not global
    uint8_t* base;  // If global
    L2Hint hint;    // If global

    // Core::Issue fills in the rest.
    Space space;
    uint64_t end;            // region.End()
    ByteRange valid;         // The bounds of its buffer or allocation
    bool strays;             // Some of it lies outside `valid`
    Allocation* allocation;  // If global
    uint8_t* host;           // Where address 0 would be in host memory

    bool Reads() const { return access != Access::Write; }
    bool Writes() const { return access != Access::Read; }
};

// The packed bytes of each operand, in the op's order, aligned to nothing.
struct Packed {
    uint8_t* operand[kMaxOperands];

    template <typename T>
    T* As(uint32_t index) const
    {
        return reinterpret_cast<T*>(operand[index]);
    }
};

// Fills every written operand. A destination shares bytes with a source only in a `lanewise` op, and then exactly.
using Compute = void (*)(const Op& op, const Packed& data);

// Runs only when some bit that the op reads was never written. `unwritten` has a 1 for each such bit, and starts as
// zeros for the operands that are only written: set theirs. `data` is what the op is about to read.
using Taint = void (*)(const Op& op, const Packed& unwritten, const Packed& data);

// A lane of operand 0 is unwritten if that lane of any source is. The default for an op with a Compute.
void TaintLanes(const Op& op, const Packed& unwritten, const Packed& data);
// The same, bit by bit: for logic on masks.
void TaintBits(const Op& op, const Packed& unwritten, const Packed& data);
// For an op that only moves bytes about: runs its Compute on the shadows.
void TaintByMoving(const Op& op, const Packed& unwritten, const Packed& data);
// For an op whose result is arbitrary: this one runs every time, and marks all that the op writes as unwritten.
void TaintAll(const Op& op, const Packed& unwritten, const Packed& data);

struct Op {
    // `apiName` is a string literal, as users spell the call.
    Op(const char* apiName, Pipe onPipe, Site at) : name(apiName), site(at), pipe(onPipe) {}  // NOLINT(*-member-init)

    const char* name;
    Site site;
    Pipe pipe;
    bool lanewise = false;   // Lane i of the result needs only lane i of the sources, so it may run in place
    bool continues = false;  // A further part of the previous op's instruction: no hazard between them, no new cost
    bool uncached = false;   // A scalar GM access that bypasses the data cache
    uint8_t interlocks = 0;  // PipeBit of each pipe that the hardware orders it after, where they share bytes
    Atomic atomic = Atomic::None;  // Then the GM operand is an Update, and `compute` combines
    // Vector repeats, copy bursts, fractal products or scalar accesses: what the cost scales with.
    uint32_t repeats = 1;
    Compute compute = nullptr;  // Null: operand 0 becomes a copy of operand 1, if there is one
    Taint taint = nullptr;
    const void* parameters = nullptr;  // For `compute` and `taint`
    uint32_t operandCount = 0;
    union {  // So that making an Op does not clear operands that it never has
        Operand operands[kMaxOperands];
    };

    // Core::Issue fills in these.
    uint32_t tick = 0;         // Counts the instructions of its pipe, from 1
    uint32_t call = 0;         // See CallAt
    bool direct = false;       // See CanRunDirectly
    uint64_t definedAsOf = 0;  // The Definedness::Version at which all its local operands were last seen to be defined
    uint64_t serial = 0;       // If not 0, the core's ops with this number differ only in their address in GM

    // Destinations come first. `operandName` is the parameter's name in the manual.
    Operand& Add(const char* operandName, Access access, Local tensor, const Region& region)
    {
        Operand& operand = Append(operandName, access, tensor.type, region);
        operand.global = false;
        operand.local = tensor;
        return operand;
    }

    Operand& Add(const char* operandName, Access access, const Global& tensor, const Region& region)
    {
        Operand& operand = Append(operandName, access, tensor.type, region);
        operand.global = true;
        operand.local = {};
        operand.base = tensor.base;
        operand.hint = tensor.hint;
        return operand;
    }

    template <typename T>
    const T& Parameters() const
    {
        return *static_cast<const T*>(parameters);
    }

    const Operand* begin() const { return operands; }
    const Operand* end() const { return operands + operandCount; }

private:
    [[gnu::always_inline]] Operand& Append(const char* operandName, Access access, DType type, const Region& region)
    {
        Operand& operand = operands[operandCount++];
        operand.region.CopyFrom(region);
        operand.name = operandName;
        operand.access = access;
        operand.role = Role::Data;
        operand.type = type;
        operand.laneBits = static_cast<uint8_t>(BitsOf(type));
        operand.alignment = 0;
        operand.blockStride = 1;
        operand.repeatStride = kBlocksPerRepeat;
        return operand;
    }
};

inline uint64_t AddressOf(Local tensor) { return tensor.address; }
inline uint64_t AddressOf(const Global& tensor) { return reinterpret_cast<uint64_t>(tensor.address); }

}  // namespace glasscore
