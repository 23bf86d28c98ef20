// What an op costs by itself.
#pragma once

#include <map>

#include "timing/costs.h"
#include "timing/step_log.h"

namespace glasscore::timing {

class Pricer {
public:
    explicit Pricer(const Costs& costs) : costs_(costs) {}

    // `fetchedLines`: how many lines a scalar access to GM brings into the data cache.
    Shape ShapeOf(const Op& op, uint32_t fetchedLines);

private:
    void PriceScalar(const Op& op, uint32_t fetchedLines, Shape& shape);
    void PriceVector(const Op& op, Shape& shape);
    double LocalRate(const Shape& shape) const;

    const Costs& costs_;
    std::map<std::pair<const char*, DType>, VectorRate> vectorRates_;
    std::map<const char*, double> scalarWork_;
};

}  // namespace glasscore::timing
