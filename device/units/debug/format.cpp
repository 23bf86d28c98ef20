#include "units/debug/format.h"

#include <cstdio>
#include <cstring>
#include <optional>
#include <string_view>

#include "machine/global_memory.h"

namespace glasscore {
namespace {

// Wider than this, a field could not be printed anyway.
constexpr int64_t kMaxFieldWidth = 1 << 16;

struct Argument {
    ArgumentKind kind;
    int64_t integer;  // Widened by its own sign
    double real;
    const char* pointer;

    bool IsReal() const { return kind == ArgumentKind::Double || kind == ArgumentKind::LongDouble; }
    bool IsPointer() const { return kind == ArgumentKind::String || kind == ArgumentKind::Pointer; }
    bool IsInteger() const { return kind != ArgumentKind::End && !IsReal() && !IsPointer(); }
};

bool IsOneOf(char letter, std::string_view letters) { return letters.find(letter) != std::string_view::npos; }

class Formatter {
public:
    Formatter(Core& core, Format format, const ArgumentKind* kinds, va_list arguments)
        : core_(core), site_(format.site), rest_(format.text != nullptr ? format.text : ""), kinds_(kinds)
    {
        va_copy(arguments_, arguments);
    }
    Formatter(const Formatter&) = delete;
    Formatter& operator=(const Formatter&) = delete;
    ~Formatter() { va_end(arguments_); }

    std::string Run()
    {
        while (*rest_ != 0) {
            if (*rest_ != '%') {
                text_ += *rest_++;
            } else if (rest_[1] == '%') {
                text_ += '%';
                rest_ += 2;
            } else {
                Convert();
            }
        }
        return text_;
    }

private:
    Argument Next()
    {
        Argument next{*kinds_, 0, 0, nullptr};
        switch (next.kind) {  // NOLINTBEGIN(*-branch-clone, clang-analyzer-valist.*): the types differ
            case ArgumentKind::End: return next;
            case ArgumentKind::Int: next.integer = va_arg(arguments_, int); break;
            case ArgumentKind::Unsigned: next.integer = va_arg(arguments_, unsigned); break;
            case ArgumentKind::Long:
            case ArgumentKind::UnsignedLong: next.integer = va_arg(arguments_, int64_t); break;
            case ArgumentKind::Double: next.real = va_arg(arguments_, double); break;
            case ArgumentKind::LongDouble: next.real = static_cast<double>(va_arg(arguments_, long double)); break;
            case ArgumentKind::String:
            case ArgumentKind::Pointer:
                next.pointer = va_arg(arguments_, const char*);
                next.integer = reinterpret_cast<int64_t>(next.pointer);
        }  // NOLINTEND(*-branch-clone, clang-analyzer-valist.*)
        kinds_++;
        return next;
    }

    // A width or a precision, as digits.
    std::string Number()
    {
        int64_t value = 0;
        if (*rest_ == '*') {
            rest_++;
            value = std::clamp(Next().integer, -kMaxFieldWidth, kMaxFieldWidth);
        }
        for (; *rest_ >= '0' && *rest_ <= '9'; rest_++) value = std::min(10 * value + (*rest_ - '0'), kMaxFieldWidth);
        return value == 0 ? "" : std::to_string(value);
    }

    void Convert()
    {
        const char* const start = rest_++;
        std::string spec = "%";
        while (IsOneOf(*rest_, "-+ #0")) spec += *rest_++;
        spec += Number();
        if (*rest_ == '.') {
            rest_++;
            const std::string precision = Number();
            if (precision[0] != '-') spec += "." + precision;
        }
        while (IsOneOf(*rest_, "hlLjzt")) rest_++;
        char letter = *rest_;
        if (letter != 0) rest_++;
        const std::string written(start, rest_);

        if (!IsOneOf(letter, "diuxXocfFeEgGaAsp")) return Keep(written, "is not a conversion that the chip knows");
        const Argument argument = Next();
        if (argument.kind == ArgumentKind::End) return Keep(written, "has no argument");
        if (!Fits(letter, argument)) {
            letter = argument.IsReal() ? 'f' : argument.IsPointer() ? 'p' : 'd';
            Warn(written,
                 Text("is given ", argument.IsReal()      ? "a floating-point number"
                                   : argument.IsPointer() ? "a pointer"
                                                          : "an integer"),
                 Text("use `%", std::string(1, letter), "`, or cast the argument"));
        }
        Emit(spec, letter, argument);
    }

    bool Fits(char letter, const Argument& argument) const
    {
        if (letter == 'p' || letter == 'x' || letter == 'X') return !argument.IsReal();
        if (letter == 's') return argument.kind == ArgumentKind::String && TextAt(argument).has_value();
        return IsOneOf(letter, "diuoc") ? argument.IsInteger() : argument.IsReal();
    }

    // The text at a pointer, cut off at the end of its allocation, or nothing if it cannot be read.
    std::optional<std::string> TextAt(const Argument& argument) const
    {
        const auto address = static_cast<uint64_t>(argument.integer);
        if (const Allocation* allocation = core_.AllocationAt(address)) {
            const uint64_t offset = address - allocation->address;
            if (offset >= allocation->bytes) return std::nullopt;
            const auto* text = reinterpret_cast<const char*>(allocation->host + offset);
            return std::string(text, strnlen(text, allocation->bytes - offset));
        }
        Space space{};
        uint32_t offset = 0;
        if (address == 0 || IsDeviceAddress(address) || core_.memory.Locate(address, space, offset))
            return std::nullopt;
        return argument.pointer;
    }

    void Emit(const std::string& spec, char letter, const Argument& argument)
    {
        if (letter == 's') return Append(spec + 's', TextAt(argument).value_or("").c_str());
        if (letter == 'c') return Append(spec + 'c', static_cast<int>(argument.integer));
        if (letter == 'p') return Append(spec.substr(0, spec.find('.')) + 's', Hex(argument.integer).c_str());
        if (argument.IsReal()) return Append(spec + letter, argument.real);
        Append(spec + "ll" + letter, static_cast<long long>(argument.integer));
    }

    template <typename T>
    void Append(const std::string& spec, T value)
    {
        const auto length = static_cast<size_t>(std::max(std::snprintf(nullptr, 0, spec.c_str(), value), 0));
        text_.resize(text_.size() + length);
        static_cast<void>(std::snprintf(&text_[text_.size() - length], length + 1, spec.c_str(), value));
    }

    void Keep(const std::string& written, const char* problem)
    {
        text_ += written;
        Warn(written, problem,
             "give each of `%d`, `%u`, `%x`, `%f`, `%s` and `%p` one argument, and write a percent sign as `%%`");
    }

    void Warn(const std::string& written, const std::string& problem, const std::string& help)
    {
        if (Finding* finding = core_.Report("bad-parameter", Severity::Warning, site_)) {
            finding->Says(Text("`", written, "` in this format ", problem)).Help(help);
        }
    }

    Core& core_;
    Site site_;
    const char* rest_;
    const ArgumentKind* kinds_;
    va_list arguments_;
    std::string text_;
};

}  // namespace

std::string FormatOnCore(Core& core, Format format, const ArgumentKind* kinds, va_list arguments)
{
    return Formatter(core, format, kinds, arguments).Run();
}

bool FitsPrintBuffer(Core& core, const char* api, uint64_t bytes, uint64_t limit, Site site)
{
    if (bytes <= limit) return true;
    if (Finding* finding = core.Report("bad-parameter", Severity::Warning, site)) {
        finding->Says(Text(api, " of ", bytes, " bytes prints nothing: the chip takes ", limit, " in one call"))
            .Help("print it in several parts");
    }
    return false;
}

}  // namespace glasscore
