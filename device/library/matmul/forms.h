// Which calls a Matmul's configuration keeps, and which forms of them the chip has.
#pragma once

#include "library/matmul/job.h"

namespace glasscore::matmul {

// Each reports a call that the MatmulConfig has compiled away.
void RequireEnabled(Core& core, bool enabled, const char* api, const char* field, Site site);
void RequireIterateMode(Core& core, const Job& job, IterateMode mode, const char* api, Site site);

// Warns unless the chip's entry "Matmul.forms" lists `form`, a literal. The call runs all the same.
void ExpectForm(Core& core, const char* form, const char* what, Site site);

}  // namespace glasscore::matmul
