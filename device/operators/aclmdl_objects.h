// What lies behind the handles of acl_mdl.h.
#pragma once

#include "acl/acl_mdl.h"
#include "host/acl_types.h"

struct aclmdlDataset {
    std::vector<aclDataBuffer*> buffers;
};

struct aclmdlDesc {
    std::vector<aclTensorDesc> inputs;
    std::vector<aclTensorDesc> outputs;
};
