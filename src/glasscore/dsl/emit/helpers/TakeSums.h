constexpr FixpipeConfig ROWS_IN_UB = {CO2Layout::ROW_MAJOR, true};

// From L0C, whose strips have `height` rows, to rows in UB. No event joins FIX and V, so M passes the order on.
template <typename T, typename Sum>
__aicore__ inline void TakeSums(const LocalTensor<T>& dst, const LocalTensor<Sum>& sums, int64_t rows, int64_t columns,
                                int64_t height, int64_t pitch, bool relu)
{
    FixpipeParamsM300 params(Ceiling(columns, 16) * 16, rows, height, pitch, relu);
    params.quantPre = NarrowingTo<T>();
    Await<HardEvent::V_M>();
    Await<HardEvent::M_FIX>();
    Fixpipe<T, Sum, ROWS_IN_UB>(dst, sums, params);
    Await<HardEvent::FIX_M>();
    Await<HardEvent::M_V>();
}
