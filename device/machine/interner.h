// Small ids for values that last as long as the process.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <vector>

namespace glasscore {

// Ids start at 1. Never destroy one: programs launch kernels from the destructors of their globals.
template <typename Key, typename Value>
class Interner {
public:
    uint32_t Id(const Key& key, const Value& value)
    {
        const std::lock_guard lock(mutex_);
        const auto [entry, added] = ids_.try_emplace(key, values_.size() + 1);
        if (added) values_.push_back(value);
        return entry->second;
    }

    Value At(uint32_t id)
    {
        const std::lock_guard lock(mutex_);
        return values_.at(id - 1);
    }

private:
    std::mutex mutex_;
    std::map<Key, uint32_t> ids_;
    std::vector<Value> values_;
};

}  // namespace glasscore
