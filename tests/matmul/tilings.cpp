// For each line of input, prints the bytes of a tiling as numbers, or -1. The first line of output describes the chip.
#include <iostream>

#include "tiling/tiling_api.h"

using namespace matmul_tiling;
using platform_ascendc::CoreMemType;

int main()
{
    const auto& chip = *platform_ascendc::PlatformAscendCManager::GetInstance();
    std::cout << chip.GetCoreNumAic() << ' ' << chip.GetCoreNumAiv() << ' ' << chip.CalcTschBlockDim(5, 24, 48);
    for (const CoreMemType memory : {CoreMemType::L1, CoreMemType::L0_C, CoreMemType::UB}) {
        uint64_t bytes = 0;
        chip.GetCoreMemSize(memory, bytes);
        std::cout << ' ' << bytes;
    }
    for (int m, n, k, cores, type, baseM, baseN, order;
         std::cin >> m >> n >> k >> cores >> type >> baseM >> baseN >> order;) {
        MultiCoreMatmulTiling tiler(chip);
        tiler.SetDim(cores);
        tiler.SetAType(TPosition::GM, CubeFormat::ND, static_cast<DataType>(type));
        tiler.SetBType(TPosition::GM, CubeFormat::ND, static_cast<DataType>(type));
        tiler.SetOrgShape(m, n, k);
        tiler.SetFixSplit(baseM, baseN);
        tiler.SetTraverse(static_cast<MatrixTraverse>(order));
        tiler.EnableBias(true);
        optiling::TCubeTiling tiling;
        std::cout << '\n';
        if (tiler.GetTiling(tiling) == -1) {
            std::cout << -1;
            continue;
        }
        std::vector<int32_t> words(tiling.GetDataSize() / sizeof(int32_t));
        tiling.SaveToBuffer(words.data(), tiling.GetDataSize());
        for (const int32_t word : words) std::cout << word << ' ';
    }
}
