/* Callers of aclnn functions include this from habit. C99 and C++11. */
#pragma once

#include "acl.h"
