#include "host/device.h"

namespace glasscore {
namespace {

thread_local void* chosenContext = nullptr;

}  // namespace

void* NewHandle()
{
    static uintptr_t next = 0xAC1000000000;
    return reinterpret_cast<void*>(next += 64);  // Never dereferenced
}

void Device::Open()
{
    if (opened_++ == 0) defaultContext_ = CreateContext();
    MakeCurrent(defaultContext_);
}

void Device::Close(bool force)
{
    if (opened_ == 0) return;
    opened_ = force ? 0 : opened_ - 1;
    if (opened_ != 0) return;
    DestroyContext(defaultContext_);
    defaultContext_ = nullptr;
}

void* Device::CreateContext()
{
    void* handle = contexts.Add({});
    contexts.Find(handle)->defaultStream = CreateStream(handle);
    MakeCurrent(handle);
    return handle;
}

void Device::DestroyContext(void* handle)
{
    std::vector<void*> owned;
    for (const auto& [streamHandle, stream] : streams.All()) {
        if (stream.context == handle) owned.push_back(streamHandle);
    }
    for (void* stream : owned) DestroyStream(stream);
    contexts.Remove(handle);
}

void Device::MakeCurrent(void* context) { chosenContext = context; }

void* Device::CurrentHandle()
{
    if (chosenContext == nullptr) return nullptr;
    return contexts.Find(chosenContext) != nullptr ? chosenContext : defaultContext_;
}

void Device::DestroyStream(void* handle)
{
    order_.CloseStream(streams.Find(handle)->id);
    streams.Remove(handle);
}

}  // namespace glasscore
