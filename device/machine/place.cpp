#include "machine/place.h"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <array>
#include <climits>

#include "machine/text.h"

namespace glasscore {
namespace {

std::string ProgramPath()
{
    std::array<char, PATH_MAX> path{};
    return readlink("/proc/self/exe", path.data(), path.size() - 1) > 0 ? path.data() : "";
}

}  // namespace

std::string PlaceJson(Site site)
{
    if (site.file == nullptr) return "";
    if (site.line != 0) return Text("\"file\":", JsonString(site.file), ",\"line\":", site.line, ",");
    Dl_info symbol;
    link_map* module = nullptr;
    if (dladdr1(site.file, &symbol, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) == 0) return "";
    // A return address is just past its call.
    return Text("\"module\":", JsonString(module->l_name[0] != 0 ? module->l_name : ProgramPath()),
                ",\"offset\":", reinterpret_cast<uint64_t>(site.file) - module->l_addr - 1, ",");
}

}  // namespace glasscore
