#include "machine/finding.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "machine/place.h"
#include "machine/text.h"

namespace glasscore {

bool SameSite(Site first, Site second)
{
    if (first.line != second.line) return false;
    return first.file == second.file || (first.line != 0 && std::strcmp(first.file, second.file) == 0);
}

Finding& Finding::Says(std::string headline, std::string label)
{
    message = std::move(headline);
    locations.front().label = std::move(label);
    return *this;
}

Finding& Finding::Also(Site where, std::string label)
{
    if (where.file != nullptr) locations.push_back({where, std::move(label)});
    return *this;
}

Finding& Finding::Help(std::string fix)
{
    help = std::move(fix);
    return *this;
}

std::string Finding::NameAt(Site where, std::string label)
{
    if (where.file == nullptr) return "a buffer";
    Also(where, std::move(label));
    return Text("{name ", locations.size() - 1, "}");
}

std::string Finding::Json() const
{
    static constexpr std::array kSeverities{"note", "warning", "error"};
    std::string json =
        Text("{\"code\":", JsonString(code), ",\"severity\":\"", kSeverities.at(static_cast<size_t>(severity)),
             "\",\"message\":", JsonString(message), ",\"help\":", JsonString(help), ",\"core\":", JsonString(core),
             ",\"count\":", count, fatal ? ",\"fatal\":true" : "", ",\"locations\":[");
    for (const Location& location : locations) {
        json += Text(&location == locations.data() ? "{" : ",{", PlaceJson(location.site),
                     "\"label\":", JsonString(location.label), "}");
    }
    return json + "]}";
}

Finding* Findings::Find(const char* code, Severity severity, Site site, Site other, bool fatal)
{
    for (Finding& finding : findings_) {
        if (SameSite(finding.site, site) && finding.severity == severity && finding.fatal == fatal &&
            SameSite(finding.other, other) && std::strcmp(finding.code, code) == 0) {
            return &finding;
        }
    }
    return nullptr;
}

Finding* Findings::Add(const char* code, Severity severity, Site site, Site other)
{
    if (Finding* known = Find(code, severity, site, other, false)) {
        known->count++;
        return nullptr;
    }
    return &Append(code, severity, site, other);
}

Finding& Findings::AddFatal(const char* code, Site site, Site other)
{
    Finding& finding = Append(code, Severity::Error, site, other);
    finding.fatal = true;
    return finding;
}

Finding& Findings::Append(const char* code, Severity severity, Site site, Site other)
{
    // One that no core numbers comes after those of every core.
    const uint64_t order = (1ULL << 63) + findings_.size();
    return findings_.emplace_back(Finding{code, severity, site, other, "", "", {{site, ""}}, "", order});
}

void Findings::Merge(const Findings& others)
{
    for (const Finding& finding : others.findings_) {
        Finding* known = Find(finding.code, finding.severity, finding.site, finding.other, finding.fatal);
        if (known == nullptr) {
            findings_.push_back(finding);
            continue;
        }
        const uint64_t count = known->count + finding.count;
        if (finding.order < known->order) *known = finding;
        known->count = count;
    }
}

bool Findings::HasError() const
{
    return std::any_of(findings_.begin(), findings_.end(), [](auto& one) { return one.severity == Severity::Error; });
}

bool Findings::MakeLastErrorFatal()
{
    const auto last = std::find_if(findings_.rbegin(), findings_.rend(),
                                   [](const Finding& one) { return one.severity == Severity::Error; });
    if (last != findings_.rend()) last->fatal = true;
    return last != findings_.rend();
}

void Findings::Sort()
{
    std::stable_sort(findings_.begin(), findings_.end(), [](auto& a, auto& b) { return a.order < b.order; });
}

}  // namespace glasscore
