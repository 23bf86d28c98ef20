__aicore__ inline int64_t Ceiling(int64_t size, int64_t divisor) { return (size + divisor - 1) / divisor; }
