// printf, assertions and traps.
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "units/debug/format.h"

namespace glasscore {
namespace {

constexpr uint64_t kMaxPrintBytes = uint64_t{32} * 1024;

struct PrintSupport : CoreState {
    bool checked = false;
};

void WarnIfChipCannotPrint(Core& core, Site site)
{
    if (std::exchange(core.State<PrintSupport>().checked, true) || core.settings().Supports("printf", "*")) return;
    if (Finding* finding = core.Report("not-on-chip", Severity::Warning, site)) {
        finding->Says(Text("a kernel cannot print on ", core.chip().name))
            .Help("remove the call, or build with `-DASCENDC_DUMP=0`");
    }
}

void DescribeAssertion(Core& core, const char* condition, std::string message, Site site)
{
    core.Print(Text("[ASSERT] ", site.file, ":", site.line, ": Assertion `", condition, "' ", message,
                    message.empty() || message.back() != '\n' ? "\n" : ""));
    message.erase(message.find_last_not_of("\n ") + 1);
    core.Fatal("crash", site)
        .Says(Text("assertion `", condition, "` failed", message.empty() ? "" : ": ", message), "the core stops here");
}

}  // namespace

bool rt::OnCore() { return currentCore != nullptr; }

int rt::Print(Format format, const ArgumentKind* kinds, ...)  // NOLINT(cert-dcl50-cpp): the host's part is vprintf
{
    va_list arguments;
    va_start(arguments, kinds);
    int length = 0;
    if (Core* core = currentCore) {
        WarnIfChipCannotPrint(*core, format.site);
        const std::string text = FormatOnCore(*core, format, kinds, arguments);
        if (FitsPrintBuffer(*core, "printf", text.size(), kMaxPrintBytes, format.site)) {
            core->Print(text);
            length = static_cast<int>(text.size());
        }
    } else {
        length = std::vprintf(format.text, arguments);
    }
    va_end(arguments);
    return length;
}

void rt::FailAssertion(const char* condition, Format format, const ArgumentKind* kinds, ...)  // NOLINT(cert-dcl50-cpp)
{
    va_list arguments;
    va_start(arguments, kinds);
    Core* core = currentCore;
    if (core != nullptr) {
        DescribeAssertion(*core, condition, FormatOnCore(*core, format, kinds, arguments), format.site);
    } else {
        std::fprintf(stderr, "%s:%lu: Assertion `%s' failed.\n", format.site.file, format.site.line, condition);
        std::vfprintf(stderr, format.text, arguments);
    }
    va_end(arguments);
    if (core != nullptr) core->Stop();
    std::abort();
}

void rt::WarnOfAssertion(const char* macro, const char* condition, Site site)
{
    Core* core = currentCore;
    if (core == nullptr) return;
    if (Finding* finding = core->Report("crash", Severity::Warning, site)) {
        finding
            ->Says(Text(macro, "(", condition, ") failed"), "a build for the chip leaves this check out, and goes on")
            .Help("use `ascendc_assert` for a check that also stops the chip");
    }
}

void rt::Trap(Site site)
{
    Core& core = Core::Current(site);
    core.Fatal("crash", site).Says("the kernel called Trap", "the core stops here");
    core.Stop();
}

}  // namespace glasscore
