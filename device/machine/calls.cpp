#include "machine/calls.h"

#include <tuple>

#include "machine/interner.h"

namespace glasscore {
namespace {

auto& calls = *new Interner<std::tuple<const void*, const void*, uint32_t>, Call>;

}  // namespace

uint32_t InternCall(const char* name, Site site) { return calls.Id({name, site.file, site.line}, {name, site}); }

Call CallAt(uint32_t id) { return calls.At(id); }

}  // namespace glasscore
