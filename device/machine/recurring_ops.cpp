#include "machine/recurring_ops.h"

namespace glasscore {
namespace {

// A full table is emptied only after this many more ops, so that calls which never recur pay for few copies.
constexpr uint32_t kPatience = 16 * RecurringOps::kMaxOps;

bool CanRecur(const Op& op)
{
    const auto ordinary = [](const Operand& operand) {
        return operand.region.bytes != 0 && !operand.strays && operand.region.pieces == nullptr;
    };
    return op.call != 0 && op.atomic == Atomic::None && std::all_of(op.begin(), op.end(), ordinary);
}

}  // namespace

void RecurringOps::Reset()
{
    if (used_ != 0) slots_.fill(nullptr);
    used_ = turnedAway_ = 0;
}

void RecurringOps::Keep(Kept*& slot, const uint64_t* key, size_t words, const Op& op)
{
    if (slot == nullptr && used_ == kMaxOps) {
        if (++turnedAway_ == kPatience) Reset();
        return;
    }
    if (!faultless_ || !CanRecur(op)) return;
    if (slot == nullptr) {
        if (used_ == store_.size()) store_.push_back(std::make_unique<Kept>());
        slot = store_[used_++].get();
    }
    slot->words = words;
    std::copy_n(key, words, slot->key.begin());
    slot->op = op;
    slot->op.parameters = nullptr;
    slot->op.serial = ++serial_;
}

}  // namespace glasscore
