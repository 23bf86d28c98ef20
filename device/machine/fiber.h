// A stack of its own for a core, so that it can wait without holding a host thread.
#pragma once

#include <ucontext.h>

#include <functional>

#include "machine/mapping.h"
#include "machine/signals.h"

namespace glasscore {

// It stays on the thread that started it.
class Fiber {
public:
    enum class State : uint8_t { Live, Returned, Abandoned };

    void Start(std::function<void()> body);
    // Runs it until it suspends, returns or is abandoned.
    State Resume();

    // The calling thread's, or null.
    static Fiber* Running() { return running_; }
    static void Suspend();
    // Never comes back, and does not unwind. A signal handler may call it.
    [[noreturn]] static void Abandon();

    const void* StackTop() const { return stack_.end(); }
    bool OnStack(uint64_t address) const { return address - reinterpret_cast<uint64_t>(stack_.begin()) < kStackBytes; }
    bool Overflowed() const { return stack_.InGuard(fault.address); }

    Fault fault;  // That abandoned it, if any
    // Where its kernel's code lies: there it holds none of our locks, or of the C library's.
    uint64_t ownCodeBegin = 0;
    uint64_t ownCodeEnd = 0;

private:
    static constexpr uint64_t kStackBytes = 8 << 20;
    static void Enter();

    static __thread Fiber* running_ __attribute__((tls_model("initial-exec")));

    PooledMapping<kStackBytes, kStackBytes> stack_;
    std::function<void()> body_;
    State state_ = State::Returned;
    ucontext_t own_{};
    ucontext_t caller_{};
};

}  // namespace glasscore
