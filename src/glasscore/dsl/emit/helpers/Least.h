__aicore__ inline int64_t Least(int64_t first, int64_t second) { return first < second ? first : second; }
