// Faults, as data. The Python side adds source excerpts and prints them.
#pragma once

#include <string>
#include <vector>

#include "glasscore/abi/types.h"

namespace glasscore {

enum class Severity : uint8_t { Note, Warning, Error };

bool SameSite(Site first, Site second);

struct Location {
    Site site;
    std::string label;
};

struct Finding {
    const char* code;
    Severity severity;
    Site site;   // With the code, the severity and `other`, this tells one fault from another
    Site other;  // The second party to the fault, or Site::None()
    std::string message;
    std::string help;
    std::vector<Location> locations;
    std::string core;    // Where it first happened
    uint64_t order = 0;  // Of that first time: by core, then by program order
    uint64_t count = 1;
    bool fatal = false;  // It stopped a core, so no comment can silence it

    // The headline, and the label of the first location, which is `site`.
    Finding& Says(std::string headline, std::string label = "");
    Finding& Also(Site where, std::string label);
    Finding& Help(std::string fix);

    // Adds the line that set up a buffer or queue as a location. The result stands for its variable's name in any
    // text of this finding.
    std::string NameAt(Site where, std::string label);

    std::string Json() const;
};

// One finding for each fault, however often it repeats.
class Findings {
public:
    // A new finding to describe, or null if this fault is known, and then only its count grows.
    // The pointer lasts until the next Add.
    Finding* Add(const char* code, Severity severity, Site site, Site other = Site::None());

    // An error that ended a core or a launch.
    Finding& AddFatal(const char* code, Site site, Site other = Site::None());
    // False if there is no error.
    bool MakeLastErrorFatal();

    // Of two descriptions of one fault, keeps the one with the lower `order`, so that threads do not matter.
    void Merge(const Findings& others);

    bool HasError() const;
    const std::vector<Finding>& All() const { return findings_; }
    void Sort();
    void Clear() { findings_.clear(); }

private:
    Finding* Find(const char* code, Severity severity, Site site, Site other, bool fatal);
    Finding& Append(const char* code, Severity severity, Site site, Site other);

    std::vector<Finding> findings_;
};

}  // namespace glasscore
