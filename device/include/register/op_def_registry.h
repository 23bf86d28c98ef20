// OP_ADD, and all that an operator's host code expects to come with it.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <iostream>

#include "register/op_def.h"
#include "register/tilingdata_base.h"

namespace glasscore {
namespace operators {

template <typename Definition, typename CompileInfo>
ops::OpDef* Define(const char* type)
{
    Functions& functions = FunctionsOf(type);
    if (functions.newCompileInfo == nullptr) functions.newCompileInfo = New<CompileInfo>;
    return new Definition(type);
}

#pragma GCC visibility push(default)
bool AddDefinition(const char* type, ops::OpDef* (*define)(const char*), const char* file, int line);
bool AddConfig(const char* type, const char* soc, const ops::OpAICoreConfig& config);

// Answers Python's requests about the operators, until it has no more.
int Serve(const std::vector<tiling::Registration>& structs);
#pragma GCC visibility pop

}  // namespace operators
}  // namespace glasscore

// The arguments are the OpDef's class and, in old projects, that of its CompileInfo.
#define OP_ADD(...) GLASSCORE_OP_ADD(__VA_ARGS__, char, )
#define GLASSCORE_OP_ADD(op_type, compile_info, ...)                                                             \
    static const bool glasscore_added_##op_type __attribute__((unused)) = ::glasscore::operators::AddDefinition( \
        #op_type, ::glasscore::operators::Define<op_type, compile_info>, __FILE__, __LINE__)

#define REGISTER_OP_AICORE_CONFIG(op_type, soc, ...)                               \
    static const bool glasscore_config_##op_type##_##soc __attribute__((unused)) = \
        ::glasscore::operators::AddConfig(#op_type, #soc, (__VA_ARGS__)())

// glasscore builds a project's host code as a program, so that a crash in it harms nothing else.
#ifdef GLASSCORE_OPERATOR_HOST
__attribute__((weak)) int main() { return glasscore::operators::Serve(glasscore::tiling::Registrations()); }
#endif
