// One program holds every scenario, so that it compiles once. Its arguments choose one, and whether it is mended.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "acl/acl.h"

struct Scenario {
    Scenario(const char* title, void (*body)(bool)) : name(title), run(body), next(first) { first = this; }

    static inline const Scenario* first = nullptr;
    const char* name;
    void (*run)(bool mended);
    const Scenario* next;
};

#define SCENARIO(name)                          \
    static void name(bool);                     \
    static const Scenario name##_(#name, name); \
    static void name([[maybe_unused]] bool mended)

#define EXPECT(condition) \
    ((condition) ? 0 : (std::printf("line %d: not so: %s\n", __LINE__, #condition), std::exit(7), 0))
#define OK(call) EXPECT((call) == ACL_SUCCESS)
