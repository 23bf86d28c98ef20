#include "securec.h"

#include <algorithm>
#include <cstdint>

namespace {

bool IsSize(size_t bytes) { return bytes != 0 && bytes <= SECUREC_MEM_MAX_LEN; }

bool Overlap(const void* first, const void* second, size_t bytes)
{
    const auto a = reinterpret_cast<uintptr_t>(first), b = reinterpret_cast<uintptr_t>(second);
    return a != b && std::max(a, b) - std::min(a, b) < bytes;
}

// A refused call clears what it can of the destination, so that stale data is not taken for a result.
errno_t Reset(void* dest, size_t bytes, errno_t code)
{
    memset(dest, 0, bytes);
    return code;
}

errno_t PutString(char* dest, size_t destMax, bool append, const char* src, size_t count)
{
    if (!IsSize(destMax)) return ERANGE;
    if (dest == nullptr) return EINVAL;
    const size_t start = append ? strnlen(dest, destMax) : 0;
    if (src == nullptr || start == destMax) return Reset(dest, 1, EINVAL_AND_RESET);
    const size_t length = strnlen(src, std::min(count, destMax));
    if (length >= destMax - start) return Reset(dest, 1, ERANGE_AND_RESET);
    if (Overlap(dest + start, src, length + 1)) return Reset(dest, 1, EOVERLAP_AND_RESET);
    memmove(dest + start, src, length);
    dest[start + length] = '\0';
    return EOK;
}

}  // namespace

errno_t memmove_s(void* dest, size_t destMax, const void* src, size_t count)
{
    if (!IsSize(destMax)) return ERANGE;
    if (dest == nullptr) return EINVAL;
    if (src == nullptr) return Reset(dest, destMax, EINVAL_AND_RESET);
    if (count > destMax) return Reset(dest, destMax, ERANGE_AND_RESET);
    memmove(dest, src, count);
    return EOK;
}

errno_t memcpy_s(void* dest, size_t destMax, const void* src, size_t count)
{
    if (IsSize(destMax) && dest != nullptr && count <= destMax && Overlap(dest, src, count)) {
        return Reset(dest, destMax, EOVERLAP_AND_RESET);
    }
    return memmove_s(dest, destMax, src, count);
}

errno_t memset_s(void* dest, size_t destMax, int value, size_t count)
{
    if (!IsSize(destMax)) return ERANGE;
    if (dest == nullptr) return EINVAL;
    memset(dest, value, std::min(count, destMax));
    return count > destMax ? ERANGE_AND_RESET : EOK;
}

errno_t strcpy_s(char* dest, size_t destMax, const char* src) { return PutString(dest, destMax, false, src, SIZE_MAX); }
errno_t strcat_s(char* dest, size_t destMax, const char* src) { return PutString(dest, destMax, true, src, SIZE_MAX); }

errno_t strncpy_s(char* dest, size_t destMax, const char* src, size_t count)
{
    return PutString(dest, destMax, false, src, count);
}

errno_t strncat_s(char* dest, size_t destMax, const char* src, size_t count)
{
    return PutString(dest, destMax, true, src, count);
}

int vsnprintf_s(char* dest, size_t destMax, size_t count, const char* format, va_list arguments)
{
    if (dest == nullptr || !IsSize(destMax)) return -1;
    if (format == nullptr) return Reset(dest, 1, -1);
    const size_t longest = std::min(count, destMax - 1);
    const int length = vsnprintf(dest, longest + 1, format, arguments);
    return static_cast<size_t>(length) <= longest ? length : -1;
}

int vsprintf_s(char* dest, size_t destMax, const char* format, va_list arguments)
{
    if (dest == nullptr || !IsSize(destMax)) return -1;
    const int length = vsnprintf_s(dest, destMax, destMax, format, arguments);
    return length >= 0 ? length : Reset(dest, 1, -1);
}

int sprintf_s(char* dest, size_t destMax, const char* format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = vsprintf_s(dest, destMax, format, arguments);
    va_end(arguments);
    return length;
}

int snprintf_s(char* dest, size_t destMax, size_t count, const char* format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf_s(dest, destMax, count, format, arguments);
    va_end(arguments);
    return length;
}
