// What the generated aclnn functions call. Installed packages use it, so it may only grow.
#pragma once

#include <stddef.h>

#include "acl/acl_rt.h"
#include "aclnn/acl_meta.h"

extern "C" {

enum GlasscoreAclnnKind {
    kGlasscoreTensor,
    kGlasscoreTensorList,
    kGlasscoreScalar,
    kGlasscoreScalarList,
    kGlasscoreIntArray,
    kGlasscoreFloatArray,
    kGlasscoreBoolArray,
    kGlasscoreInt,     // `value` points to an int64_t
    kGlasscoreDouble,  // `value` points to a double
    kGlasscoreBool,    // `value` points to a bool
    kGlasscoreString
};

enum GlasscoreAclnnRole { kGlasscoreInput, kGlasscoreOutput, kGlasscoreAttribute };

struct GlasscoreAclnnArgument {
    GlasscoreAclnnRole role;
    const char* name;  // In the prototype
    GlasscoreAclnnKind kind;
    const void* value;
};

struct GlasscoreAclnnCaller {
    const char* function;
    const void* returnAddress;
};

// `caller.function` lies in the package's library, which is how the package is found.
ACL_FUNC_VISIBILITY aclnnStatus glasscore_aclnn_prepare(GlasscoreAclnnCaller caller, const char* opType,
                                                        const GlasscoreAclnnArgument* arguments, size_t count,
                                                        uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus glasscore_aclnn_run(GlasscoreAclnnCaller caller, void* workspace,
                                                    uint64_t workspaceSize, aclOpExecutor* executor,
                                                    aclrtStream stream);
}
