// A string that may cross between libraries of either string ABI.
#pragma once

#include <cstring>
#include <vector>

namespace ge {

class AscendString {
public:
    AscendString() = default;
    AscendString(const char* text) : AscendString(text, text != nullptr ? std::strlen(text) : 0) {}
    AscendString(const char* text, size_t length) : text_(text, text + length) { text_.push_back('\0'); }

    const char* GetString() const { return text_.empty() ? "" : text_.data(); }
    size_t GetLength() const { return text_.empty() ? 0 : text_.size() - 1; }

    bool operator==(const AscendString& other) const { return std::strcmp(GetString(), other.GetString()) == 0; }
    bool operator!=(const AscendString& other) const { return !(*this == other); }
    bool operator<(const AscendString& other) const { return std::strcmp(GetString(), other.GetString()) < 0; }

private:
    std::vector<char> text_;
};

}  // namespace ge
