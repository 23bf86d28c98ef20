#include "machine/fiber.h"

#include <cstdlib>

namespace glasscore {

__thread Fiber* Fiber::running_ __attribute__((tls_model("initial-exec"))) = nullptr;

void Fiber::Start(std::function<void()> body)
{
    body_ = std::move(body);
    state_ = State::Live;
    fault = {};
    getcontext(&own_);
    own_.uc_stack.ss_sp = stack_.begin();
    own_.uc_stack.ss_size = kStackBytes;
    own_.uc_link = &caller_;
    makecontext(&own_, Enter, 0);
}

void Fiber::Enter()
{
    running_->body_();
    running_->state_ = State::Returned;
}

Fiber::State Fiber::Resume()
{
    running_ = this;
    swapcontext(&caller_, &own_);
    running_ = nullptr;
    return state_;
}

void Fiber::Suspend() { swapcontext(&running_->own_, &running_->caller_); }

void Fiber::Abandon()
{
    running_->state_ = State::Abandoned;
    setcontext(&running_->caller_);
    std::abort();
}

}  // namespace glasscore
