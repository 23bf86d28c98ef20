// The plain values that pass between a user's kernel and the prebuilt runtime.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define GLASSCORE_EXPORT __attribute__((visibility("default")))

// The last parameter of every API function: the line of the user's call.
#define GLASSCORE_SITE ::glasscore::Site site = ::glasscore::Site::Here()

namespace glasscore {

struct Site {
    const char* file;  // When `line` is 0, a code address for the report to look up
    uint64_t line;     // As wide as the register it travels in: padding would stall every copy

    // Explicit, or a call with `{}` for its last argument would be ambiguous.
    explicit constexpr Site(const char* fileName, uint32_t lineNumber) : file(fileName), line(lineNumber) {}

    static constexpr Site Here(const char* fileName = __builtin_FILE(), uint32_t lineNumber = __builtin_LINE())
    {
        return Site(fileName, lineNumber);
    }
    static constexpr Site None() { return Site(nullptr, 0); }
    static Site AtCode(const void* address) { return Site(static_cast<const char*>(address), 0); }
};

enum class DType : uint8_t {
    Other,
    Bool,
    Int4,
    Int8,
    UInt8,
    Int16,
    UInt16,
    Half,
    BFloat16,
    Int32,
    UInt32,
    Float,
    Int64,
    UInt64,
    Double
};

// One hexadecimal digit for each DType, the first on the right: the logarithm of its width.
constexpr uint32_t BitsOf(DType type) { return 1U << (0x666555444433233U >> 4 * static_cast<uint32_t>(type) & 0xF); }

enum class Pipe : uint8_t { S, V, M, MTE1, MTE2, MTE3, FIX, All };

// Users know this as TPosition and QuePosition.
enum class Position : uint8_t {
    GM,
    A1,
    A2,
    B1,
    B2,
    C1,
    C2,
    CO1,
    CO2,
    VECIN,
    VECOUT,
    VECCALC,
    LCM = VECCALC,
    SPM,
    SHM = SPM,
    TSCM,
    C2PIPE2GM,
    C2PIPE2LOCAL,
    MAX
};

// What a LocalTensor holds. It fits two registers, so pass it by value.
struct Local {
    uint32_t address = 0;  // Bytes from the start of its memory
    uint32_t bytes = 0;    // What GetSize reports; bounds come from the buffer
    uint16_t buffer = 0;   // 0: the tensor has no storage
    Position position = Position::MAX;
    DType type = DType::Other;
    uint16_t lease = 0;  // Which AllocTensor of a queue's buffer it came from
    uint16_t shape = 0;  // A ShapeInfo that the core keeps, or 0
};

enum class Atomic : uint8_t { None, Add, Max, Min };

enum class L2Hint : uint8_t { Normal, Bypass, Persist };

// What a GlobalTensor holds.
struct Global {
    uint8_t* address = nullptr;
    uint8_t* base = nullptr;  // As given to SetGlobalBuffer: names the allocation that `address` must stay in
    DType type = DType::Other;
    L2Hint hint = L2Hint::Normal;
};

// A parameter or field that the vendor declares as the small integer T. It reads as a T, but remembers the value it
// was given, so that a count of 256 in eight bits is reported rather than silently run as 0.
template <typename T>
struct Narrow {
    int64_t given = 0;

    constexpr Narrow() = default;
    template <typename From, typename = decltype(int64_t{} + *static_cast<From*>(nullptr) * 1)>
    constexpr Narrow(const From& value) : given(static_cast<int64_t>(value))
    {
    }
    constexpr operator T() const { return static_cast<T>(given); }

    constexpr Narrow& operator+=(int64_t value) { return *this = given + value; }
    constexpr Narrow& operator-=(int64_t value) { return *this = given - value; }
    constexpr Narrow& operator*=(int64_t value) { return *this = given * value; }
    constexpr Narrow& operator/=(int64_t value) { return *this = given / value; }
    constexpr Narrow& operator<<=(int value) { return *this = given << value; }
    constexpr Narrow& operator>>=(int value) { return *this = given >> value; }
    constexpr Narrow& operator++() { return *this += 1; }
    constexpr Narrow& operator--() { return *this -= 1; }
    constexpr T operator++(int) { return static_cast<T>(given++); }
    constexpr T operator--(int) { return static_cast<T>(given--); }
};

}  // namespace glasscore
