// What an OpDef's calls have said, as the members of a JSON object. Python gives the words their meaning.
#pragma once

#include <cstdint>
#include <vector>

namespace glasscore {
namespace operators {

class __attribute__((visibility("default"))) Notes {
public:
    // A later value for a key replaces an earlier one.
    void Add(const char* key, const char* text);
    void Add(const char* key, bool value);
    void Add(const char* key, int64_t value);
    void Add(const char* key, float value);
    void Add(const char* key, const std::vector<bool>& values);
    void Add(const char* key, const std::vector<int64_t>& values);
    void Add(const char* key, const std::vector<float>& values);
    void Add(const char* key, const std::vector<std::vector<int64_t>>& values);

    template <typename Enum>
    void AddEnums(const char* key, const std::vector<Enum>& values)
    {
        Add(key, std::vector<int64_t>(values.begin(), values.end()));
    }

    // Each member ends in a comma.
    const std::vector<char>& Members() const { return members_; }

private:
    void AddJson(const char* key, const char* json);

    std::vector<char> members_;
};

}  // namespace operators
}  // namespace glasscore
