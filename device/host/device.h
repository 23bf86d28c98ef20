// The objects behind ACL's handles.
#pragma once

#include <map>
#include <optional>

#include "host/stream_order.h"

namespace glasscore {

inline constexpr const char* kNoContext = "this thread has no device";
inline constexpr const char* kHowToGetAContext = "call `aclrtSetDevice(0)` first, in each thread that uses the device";
inline constexpr const char* kNoStream = "the stream was never created, or has been destroyed";

struct Context {
    void* defaultStream;
};

struct Stream {
    uint32_t id;  // In the StreamOrder
    void* context;
    std::optional<uint64_t> callbackThread;
};

struct Event {
    uint32_t flags;
    bool completeAtFirst;  // What a query says before the first record
    std::optional<StreamClock> mark;
};

// No value is given out twice, so a stale handle, or one of the wrong kind, is never taken for a live one.
void* NewHandle();

template <typename T>
class Handles {
public:
    void* Add(T object) { return objects_.emplace(NewHandle(), std::move(object)).first->first; }
    void Remove(void* handle) { objects_.erase(handle); }
    const std::map<void*, T>& All() const { return objects_; }

    T* Find(void* handle)
    {
        const auto found = objects_.find(handle);
        return found != objects_.end() ? &found->second : nullptr;
    }

private:
    std::map<void*, T> objects_;
};

// The one device that is modelled.
class Device {
public:
    explicit Device(StreamOrder& order) : order_(order) {}

    // aclrtSetDevice and aclrtResetDevice: the default context lives while the first outnumbers the second.
    void Open();
    void Close(bool force);
    bool InUse() const { return !contexts.All().empty(); }

    void* CreateContext();
    void DestroyContext(void* handle);
    bool IsDefault(void* context) const { return context == defaultContext_; }

    // The calling thread's.
    static void MakeCurrent(void* context);
    void* CurrentHandle();
    Context* Current() { return contexts.Find(CurrentHandle()); }

    void* CreateStream(void* context) { return streams.Add({order_.OpenStream(), context, {}}); }
    void DestroyStream(void* handle);

    int32_t id = 0;  // Whatever number the program calls it by
    Handles<Context> contexts;
    Handles<Stream> streams;
    Handles<Event> events;

private:
    StreamOrder& order_;
    void* defaultContext_ = nullptr;
    uint64_t opened_ = 0;
};

}  // namespace glasscore
