// Answers each line `function share a b c ...` with the scratch size that lies `share` percent of the way from the
// least to the most, and the words of the tiling for it. C++11.
#include <iostream>
#include <sstream>

#include "tiling/tiling_api.h"

using namespace AscendC;

namespace {

struct Request {
    std::string function;
    uint32_t share = 0;
    std::vector<int64_t> numbers;
    uint32_t most = 0;
    uint32_t least = 0;

    uint32_t operator[](size_t index) const { return static_cast<uint32_t>(numbers.at(index)); }
    // The first number is the size of an element.
    uint32_t Size() const { return (*this)[0]; }
    ge::Shape Shape(size_t first, size_t rank) const
    {
        return ge::Shape(std::vector<int64_t>(numbers.begin() + first, numbers.begin() + first + rank));
    }
    uint32_t Bytes() const { return (least + (most - least) * share / 100) / 32 * 32; }
};

template <typename Tiling>
std::vector<uint32_t> Words(const Tiling& tiling)
{
    std::vector<uint32_t> words((tiling.GetDataSize() + 3) / 4);
    tiling.SaveToBuffer(words.data(), words.size() * 4);
    return words;
}

std::vector<uint32_t> TileSoftmax(Request& r)
{
    const ge::Shape shape = r.Shape(1, 2);
    optiling::SoftMaxTiling tiling;
    if (r.function == "SoftMax") {
        r.least = GetSoftMaxMinTmpSize(shape, r.Size(), false), r.most = GetSoftMaxMaxTmpSize(shape, r.Size(), false);
        SoftMaxTilingFunc(shape, r.Size(), r.Bytes(), tiling);
    } else if (r.function == "SoftMaxFlash") {
        r.least = GetSoftMaxFlashMinTmpSize(shape, r.Size(), true, false);
        r.most = GetSoftMaxFlashMaxTmpSize(shape, r.Size(), true, false);
        SoftMaxFlashTilingFunc(shape, r.Size(), r.Bytes(), tiling, true);
    } else if (r.function == "SoftMaxFlashV2") {
        r.least = GetSoftMaxFlashV2MinTmpSize(shape, r.Size(), 4, true);
        r.most = GetSoftMaxFlashV2MaxTmpSize(shape, r.Size(), 4, true);
        SoftMaxFlashV2TilingFunc(shape, r.Size(), 4, r.Bytes(), tiling, true);
    } else if (r.function == "SoftMaxGrad") {
        r.least = GetSoftMaxGradMinTmpSize(shape, r.Size(), false, false);
        r.most = GetSoftMaxGradMaxTmpSize(shape, r.Size(), false, false);
        SoftMaxGradTilingFunc(shape, r.Size(), r.Bytes(), tiling);
    } else {
        optiling::LogSoftMaxTiling log;
        r.least = GetLogSoftMaxMinTmpSize(shape, r.Size(), false);
        r.most = GetLogSoftMaxMaxTmpSize(shape, r.Size(), false);
        LogSoftMaxTilingFunc(shape, r.Size(), r.Bytes(), log);
        return Words(log);
    }
    return Words(tiling);
}

std::vector<uint32_t> TileNorm(Request& r)
{
    if (r.function == "LayerNorm") {
        optiling::LayerNormTiling tiling;
        GetLayerNormMaxMinTmpSize(r.Shape(1, 4), r.Size(), false, r.most, r.least);
        GetLayerNormNDTilingInfo(r.Shape(1, 4), r.Bytes(), r.Size(), false, tiling);
        return Words(tiling);
    }
    if (r.function == "LayerNormSeparate") {
        optiling::LayerNormSeparateTiling tiling;
        GetLayerNormMaxMinTmpSize(r.Shape(1, 2), r.Size(), false, true, false, r.most, r.least);
        GetLayerNormNDTilingInfo(r.Shape(1, 2), r.Bytes(), r.Size(), false, true, tiling);
        return Words(tiling);
    }
    if (r.function == "LayerNormGrad") {
        optiling::LayerNormGradTiling tiling;
        GetLayerNormGradMaxMinTmpSize(r.Shape(1, 4), r.Size(), false, r.most, r.least);
        GetLayerNormGradNDTilingInfo(r.Shape(1, 4), r.Bytes(), r.Size(), false, tiling);
        return Words(tiling);
    }
    if (r.function == "LayerNormGradBeta") {
        optiling::LayerNormGradBetaTiling tiling;
        GetLayerNormGradBetaMaxMinTmpSize(r.Shape(1, 4), r.Size(), false, r.most, r.least);
        GetLayerNormGradBetaNDTilingInfo(r.Shape(1, 4), r.Bytes(), r.Size(), false, tiling);
        return Words(tiling);
    }
    if (r.function == "RmsNorm") {
        optiling::RmsNormTiling tiling;
        GetRmsNormMaxMinTmpSize(r.Shape(1, 3), r.Size(), r.most, r.least);
        if (GetRmsNormTilingInfo(r.Shape(1, 3), r.Shape(4, 3), r.Bytes(), r.Size(), tiling)) return Words(tiling);
    }
    if (r.function == "DeepNorm") {
        optiling::DeepNormTiling tiling;
        GetDeepNormMaxMinTmpSize(r.Shape(1, 3), r.Size(), false, false, r.most, r.least);
        if (GetDeepNormTilingInfo(r.Shape(1, 3), r.Shape(4, 3), r.Bytes(), r.Size(), false, false, tiling))
            return Words(tiling);
    }
    if (r.function == "BatchNorm") {
        optiling::BatchNormTiling tiling;
        GetBatchNormMaxMinTmpSize(r.Shape(1, 3), r.Shape(1, 3), r.Size(), false, r.most, r.least);
        if (GetBatchNormNDTilingInfo(r.Shape(1, 3), r.Shape(1, 3), r.Bytes(), r.Size(), false, tiling))
            return Words(tiling);
    }
    if (r.function == "GroupNorm") {
        optiling::GroupNormTiling tiling;
        GetGroupNormMaxMinTmpSize(r.Shape(1, 4), r.Size(), false, r[5], r.most, r.least);
        GetGroupNormNDTilingInfo(r.Shape(1, 4), r.Bytes(), r.Size(), false, r[5], tiling);
        return Words(tiling);
    }
    if (r.function == "Normalize")
        GetNormalizeMaxMinTmpSize(r.Shape(1, 2), 4, r.Size(), false, true, false, r.most, r.least);
    return {};
}

std::vector<uint32_t> TileOther(Request& r)
{
    const auto& platform = *platform_ascendc::PlatformAscendCManager::GetInstance();
    if (r.function == "Pad") {
        optiling::PadTiling tiling;
        GetPadMaxMinTmpSize(r.Shape(1, 2), r.Size(), r.most, r.least);
        PadTilingFunc(r.Shape(1, 2), r.Shape(3, 2), r.Bytes(), r.Size(), tiling);
        return Words(tiling);
    }
    if (r.function == "UnPad") {
        optiling::UnPadTiling tiling;
        GetUnPadMaxMinTmpSize(platform, r.Shape(1, 2), r.Size(), r.most, r.least);
        UnPadTilingFunc(r.Shape(1, 2), r.Bytes(), r.Size(), tiling);
        return Words(tiling);
    }
    if (r.function == "Transpose") {
        optiling::ConfusionTransposeTiling tiling;
        const ge::Shape shape = r.Shape(2, r.numbers.size() - 2);
        GetTransposeMaxMinTmpSize(shape, r.Size(), r[1], r.most, r.least);
        GetTransposeTilingInfo(shape, r.Bytes(), r.Size(), r[1], tiling);
        return Words(tiling);
    }
    if (r.function == "TopK") {
        optiling::TopkTiling tiling;
        const TopKMode mode = r[4] != 0 ? TopKMode::TOPK_NSMALL : TopKMode::TOPK_NORMAL;
        GetTopKMaxMinTmpSize(platform, r[2], r[1], false, false, mode, true, r.Size(), r.most, r.least);
        if (TopKTilingFunc(platform, r[2], r[1], r[3], r.Size(), false, mode, true, tiling)) return Words(tiling);
    }
    if (r.function == "Pattern") {
        const auto sizes = r[5] != 0 ? GetReduceProdMaxMinTmpSize : GetReduceMaxMaxMinTmpSize;
        const ge::DataType type = r.Size() == 1 ? ge::DT_UINT8 : r.Size() == 2 ? ge::DT_FLOAT16 : ge::DT_FLOAT;
        sizes(r.Shape(1, 2), type, static_cast<ReducePattern>(r[3]), true, r[4] != 0, r.most, r.least);
    }
    if (r.function == "Broadcast")
        GetBroadCastMaxMinTmpSize(platform, r.Shape(1, 2), r.Shape(3, 2), r.Size(), false, r.most, r.least);
    if (r.function == "Sort") r.most = r.least = GetSortTmpSize(platform, r[1], r.Size());
    if (r.function == "Concat") r.most = r.least = GetConcatTmpSize(platform, r[1], r.Size());
    if (r.function == "Sum") GetSumMaxMinTmpSize(r[1], r.Size(), false, r.most, r.least);
    if (r.function == "Mean") GetMeanMaxMinTmpSize(r[1], r.Size(), r[2], false, r.most, r.least);
    if (r.function == "XorSum") GetReduceXorSumMaxMinTmpSize(r.Shape(1, 1), r.Size(), false, r.most, r.least);
    if (r.function == "WelfordUpdate")
        GetWelfordUpdateMaxMinTmpSize(r.Shape(1, 2), r.Size(), 4, false, true, r.most, r.least);
    if (r.function == "WelfordFinalize")
        GetWelfordFinalizeMaxMinTmpSize(r.Shape(1, 1), r.Size(), false, r.most, r.least);
    return {};
}

}  // namespace

int main()
{
    for (std::string line; std::getline(std::cin, line);) {
        std::istringstream words(line);
        Request request;
        words >> request.function >> request.share;
        for (int64_t number = 0; words >> number;) request.numbers.push_back(number);
        const auto has = [&](const char* part) { return request.function.find(part) != std::string::npos; };
        const std::vector<uint32_t> tiling = (has("SoftMax") ? TileSoftmax
                                              : has("Norm")  ? TileNorm
                                                             : TileOther)(request);
        std::cout << request.Bytes();
        for (const uint32_t word : tiling) std::cout << ' ' << word;
        std::cout << std::endl;
    }
}
