#include "machine/settings.h"

#include <charconv>
#include <stdexcept>

#include "machine/text.h"

namespace glasscore {

const char* NameOf(Space space)
{
    static constexpr std::array kNames{"GM", "UB", "L1", "L0A", "L0B", "L0C", "BiasTable", "FixpipeBuffer"};
    return kNames.at(static_cast<size_t>(space));
}

KeyValues::KeyValues(std::string_view text)
{
    while (!text.empty()) {
        const std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(text.size(), line.size() + 1));
        const size_t equals = line.find('=');
        if (equals != std::string_view::npos) values_[std::string(line.substr(0, equals))] = line.substr(equals + 1);
    }
}

const std::string& KeyValues::String(std::string_view key) const
{
    const auto found = values_.find(key);
    if (found == values_.end()) throw std::runtime_error(Text("the setting ", key, " is missing"));
    return found->second;
}

double KeyValues::Number(std::string_view key) const
{
    const std::string& text = String(key);
    double number = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc()) {
        throw std::runtime_error(Text("the setting ", key, " is not a number"));
    }
    return number;
}

namespace {

Chip ReadChip(const KeyValues& values)
{
    const auto count = [&](const std::string& key) { return static_cast<uint32_t>(values.Number("chip." + key)); };
    Chip chip{};
    chip.name = values.String("chip.name");
    chip.arch = count("arch");
    chip.splitCores = count("split_cores") != 0;
    chip.cubeCores = count("cube_cores");
    chip.vectorCores = count("vector_cores");
    chip.eventIds = count("event_ids");
    chip.ordersVectorOps = count("orders_vector_ops") != 0;
    chip.hostSharesMemory = count("host_shares_memory") != 0;
    chip.memoryBytes = static_cast<uint64_t>(values.Number("chip.memory_bytes"));
    for (size_t space = 1; space < kSpaceCount; space++) {
        chip.capacity[space] = count(Text("capacity.", static_cast<Space>(space)));
    }
    return chip;
}

}  // namespace

Settings::Settings(std::string_view text)
    : values(text),
      chip(ReadChip(values)),
      check(values.Number("check", 1) != 0),
      stopAtError(values.Number("stop_at_error", 0) != 0),
      timingOnly(values.Number("timing_only", 0) != 0),
      profile(values.Number("profile", 0) != 0),
      warmL2(values.Number("warm_l2", 0) != 0),
      jobs(static_cast<uint32_t>(std::max(1.0, values.Number("jobs", 1)))),
      timeoutSeconds(values.Number("timeout", 0))
{
}

bool Settings::Supports(std::string_view api, std::string_view word) const
{
    const std::string key = Text("support.", api);
    if (!values.Has(key)) return false;
    const std::string words = Text(" ", values.String(key), " ");
    return words.find(" * ") != std::string::npos || words.find(Text(" ", word, " ")) != std::string::npos;
}

}  // namespace glasscore
