#include "host/borrowed_arguments.h"

#include <cstring>
#include <stdexcept>

#include "host/memories.h"
#include "machine/text.h"

namespace glasscore {
namespace {

bool UsesRawPointers(const Kernel& kernel)
{
    const auto raw = [](const auto& pass) { return pass.second.rawPointers; };
    return std::any_of(kernel.passes.begin(), kernel.passes.end(), raw);
}

}  // namespace

BorrowedArguments::BorrowedArguments(const Kernel& kernel, const GlasscoreArgument* given)
    : kernel_(kernel), lender_(UsesRawPointers(kernel))
{
    for (size_t i = 0; i < kernel.parameters.size(); i++) {
        const NamedParameter& parameter = kernel.parameters[i];
        pointers_.push_back(values_.emplace_back(parameter.bytes / sizeof(std::max_align_t) + 1).data());
        const uint64_t address = AddressOf(given[i].data);
        if (parameter.kind == ParameterKind::Pointer) {
            AddArray(i, given[i], pointers_[i]);
            auto* const slots = static_cast<uint8_t*>(given[i].data) + given[i].bytes;
            for (uint32_t member = 0; member < given[i].memberCount; member++) {
                AddArray(i, given[i].members[member], slots - (given[i].memberCount - member) * sizeof(uint64_t));
            }
        } else if (address != 0 && given[i].bytes == parameter.bytes) {
            std::memcpy(pointers_[i], given[i].data, parameter.bytes);
        } else {
            throw std::invalid_argument(
                Text(parameter.name, " takes ", parameter.bytes, " bytes, not ", given[i].bytes));
        }
    }

    std::sort(arrays_.begin(), arrays_.end(), [](const Array& a, const Array& b) {
        return a.host.begin != b.host.begin ? a.host.begin < b.host.begin : a.host.end > b.host.end;
    });
    for (Array *first = arrays_.data(), *last = first + arrays_.size(); first != last;) {
        ByteRange joined = first->host;
        Array* end = first + 1;
        for (; end != last && end->host.begin < joined.end; end++) joined.end = std::max(joined.end, end->host.end);
        LendTogether(first, end, joined);
        first = end;
    }
    // Only now, since a list's array holds the addresses of its members.
    lender_.FillCopies();
}

void BorrowedArguments::AddArray(size_t parameter, const GlasscoreArgument& given, void* slot)
{
    const uint64_t address = AddressOf(given.data);
    if (address != 0) arrays_.push_back({parameter, &given, slot, {address, address + given.bytes}});
}

void BorrowedArguments::LendTogether(Array* first, Array* end, ByteRange host)
{
    const auto isOutput = [](const Array& array) { return array.given->output != 0 || array.given->scratch != 0; };
    const auto isReadOnly = [](const Array& array) { return array.given->readOnly != 0; };
    const bool hasOutput = std::any_of(first, end, isOutput);
    Allocation& allocation = *allocations_.emplace_back(
        lender_.Lend(reinterpret_cast<uint8_t*>(host.begin), host.end - host.begin, !hasOutput, kernel_.Any().site));
    allocation.readOnly = std::all_of(first, end, isReadOnly);
    for (Array* array = first; array != end; array++) {
        array->allocation = &allocation;
        array->offsets = {array->host.begin - host.begin, array->host.end - host.begin};
        if (hasOutput && !isOutput(*array)) allocation.HostWrote(array->offsets);
        const uint64_t address = allocation.address + array->offsets.begin;
        std::memcpy(array->slot, &address, sizeof(address));
        if (array->slot != pointers_[array->parameter]) {
            allocation.NameAfter(kernel_.parameters[array->parameter].name + "[...]");
        }
    }
}

void BorrowedArguments::CheckResults(Findings& findings) const
{
    for (const Array& array : arrays_) {
        // Nobody reads a workspace, so junk may stay there.
        const bool workspace = strcasestr(kernel_.parameters[array.parameter].name.c_str(), "workspace") != nullptr;
        if (array.given->output != 0 || (!workspace && array.given->scratch == 0)) {
            array.allocation->HostReads(array.offsets, kernel_.Any().site, findings);
        }
    }
}

}  // namespace glasscore
