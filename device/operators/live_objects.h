// Objects that a C program holds by pointer. A pointer that is stale, or of the wrong kind, is never followed.
#pragma once

#include <mutex>
#include <set>

#include "aclnn/acl_meta.h"

namespace glasscore::operators {

template <typename T>
struct LiveObjects {
    // Never destroyed: static destructors destroy tensors too.
    static LiveObjects& All()
    {
        static auto* const all = new LiveObjects;
        return *all;
    }

    std::mutex mutex;
    std::set<const T*> objects;
};

template <typename T>
T* Keep(T object)
{
    T* const kept = new T(std::move(object));
    const std::lock_guard lock(LiveObjects<T>::All().mutex);
    LiveObjects<T>::All().objects.insert(kept);
    return kept;
}

template <typename T>
bool IsLive(const T* object)
{
    const std::lock_guard lock(LiveObjects<T>::All().mutex);
    return LiveObjects<T>::All().objects.count(object) != 0;
}

template <typename T>
aclnnStatus Destroy(const T* object)
{
    const std::lock_guard lock(LiveObjects<T>::All().mutex);
    if (LiveObjects<T>::All().objects.erase(object) == 0) return object == nullptr ? OK : ACLNN_ERR_PARAM_INVALID;
    delete object;
    return OK;
}

}  // namespace glasscore::operators
