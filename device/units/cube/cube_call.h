// What the calls of the cube path share: which core runs them, and where their tensors must be.
#pragma once

#include <initializer_list>

#include "glasscore/abi/cube.h"
#include "units/cube/fractals.h"
#include "units/transfer/instruction.h"

namespace glasscore {

class CubeCall : public Instruction {
public:
    CubeCall(const char* api, Pipe pipe, Site site) : Instruction(api, pipe, site)
    {
        if (!core.Has(Pipe::M)) SkipOnVectorCore();
    }

    // The tensor's memory. The call is refused unless that is one of `spaces`.
    Space Place(const char* parameter, const Endpoint& tensor, std::initializer_list<Space> spaces);

    // Whether the support entry `key[.first[.second]]` lists `word`. The texts must be literals, or from NameOf.
    bool Supports(const char* key, const char* word, const char* first = nullptr, const char* second = nullptr) const;

    // Refuses the call unless the parameter's value is a multiple of `unit`.
    void RequireMultiple(const char* parameter, uint64_t value, uint64_t unit, const char* help);

    // Reports `bad-parameter` as a warning; the call goes on.
    void Warn(const std::string& message, const std::string& help) const;

private:
    void SkipOnVectorCore();
};

}  // namespace glasscore
