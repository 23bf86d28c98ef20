// The compiler of `glasscore env` includes this first, so that a program knows its chip however it is started.
#pragma once

#include "glasscore/abi/build.h"

__attribute__((constructor(101))) static void GlasscoreNoteBuild()
{
    ::glasscore::rt::NoteBuild({GLASSCORE_BUILT_CHIP, GLASSCORE_BUILT_MODE, GLASSCORE_BUILT_COMPANION});
}
