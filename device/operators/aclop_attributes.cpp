#include "operators/aclop_attributes.h"

#include <algorithm>

#include "operators/json.h"
#include "operators/live_objects.h"

using namespace glasscore::operators;

namespace {

aclError Set(aclopAttr* attr, const char* name, const std::string& json)
{
    if (!IsLive(attr) || name == nullptr) return ACL_ERROR_INVALID_PARAM;
    attr->values[name] = json;
    return ACL_SUCCESS;
}

bool IsList(int count, const void* values) { return count == 0 || (count > 0 && values != nullptr); }

template <typename Stored, typename Given>
aclError SetList(aclopAttr* attr, const char* name, int count, const Given* values)
{
    if (!IsList(count, values)) return ACL_ERROR_INVALID_PARAM;
    return Set(attr, name, Json(std::vector<Stored>(values, values + count)));
}

}  // namespace

aclopAttr* aclopCreateAttr() { return Keep(aclopAttr{}); }
void aclopDestroyAttr(const aclopAttr* attr) { Destroy(attr); }

aclError aclopSetAttrBool(aclopAttr* attr, const char* attrName, uint8_t attrValue)
{
    return Set(attr, attrName, Json(attrValue != 0));
}

aclError aclopSetAttrInt(aclopAttr* attr, const char* attrName, int64_t attrValue)
{
    return Set(attr, attrName, Json(attrValue));
}

aclError aclopSetAttrFloat(aclopAttr* attr, const char* attrName, float attrValue)
{
    return Set(attr, attrName, Json(double{attrValue}));
}

aclError aclopSetAttrString(aclopAttr* attr, const char* attrName, const char* attrValue)
{
    return attrValue != nullptr ? Set(attr, attrName, Json(attrValue)) : ACL_ERROR_INVALID_PARAM;
}

aclError aclopSetAttrDataType(aclopAttr* attr, const char* attrName, aclDataType attrValue)
{
    return aclopSetAttrInt(attr, attrName, attrValue);
}

aclError aclopSetAttrListBool(aclopAttr* attr, const char* attrName, int numValues, const uint8_t* values)
{
    return SetList<bool>(attr, attrName, numValues, values);
}

aclError aclopSetAttrListInt(aclopAttr* attr, const char* attrName, int numValues, const int64_t* values)
{
    return SetList<int64_t>(attr, attrName, numValues, values);
}

aclError aclopSetAttrListFloat(aclopAttr* attr, const char* attrName, int numValues, const float* values)
{
    return SetList<double>(attr, attrName, numValues, values);
}

aclError aclopSetAttrListString(aclopAttr* attr, const char* attrName, int numValues, const char** values)
{
    if (IsList(numValues, values) && std::count(values, values + numValues, nullptr) != 0) {
        return ACL_ERROR_INVALID_PARAM;
    }
    return SetList<const char*>(attr, attrName, numValues, values);
}

aclError aclopSetAttrListDataType(aclopAttr* attr, const char* attrName, int numValues, const aclDataType values[])
{
    return SetList<int64_t>(attr, attrName, numValues, values);
}

aclError aclopSetAttrListListInt(aclopAttr* attr, const char* attrName, int numLists, const int* numValues,
                                 const int64_t* const values[])
{
    if (!IsList(numLists, numValues) || !IsList(numLists, values)) return ACL_ERROR_INVALID_PARAM;
    std::vector<std::vector<int64_t>> lists;
    for (int i = 0; i < numLists; i++) {
        if (!IsList(numValues[i], values[i])) return ACL_ERROR_INVALID_PARAM;
        lists.emplace_back(values[i], values[i] + numValues[i]);
    }
    return Set(attr, attrName, Json(lists));
}
