// The normalisations and their gradients.
#include "stage.h"

constexpr float kEpsilon = 0.0009765625F;
constexpr LayerNormConfig kBareVariance = {true, true, false, false};
constexpr WelfordUpdateConfig kKeepRest = {true};

// Argument 0 is the buffer of the input: 0 to work in place.
template <typename T, bool reuse = false>
__aicore__ void Layer(Stage& s)
{
    s.Run([&](auto... tmp) {
        LayerNorm<T, reuse>(s.At<T>(0), s.At<T>(1), s.At<T>(2), s.At<T>(s[0]), s.At<T>(4), s.At<T>(5), tmp...,
                            T(kEpsilon), s.Plan<LayerNormTiling>());
    });
}
HALF_AND_FLOAT(layer, Layer)
KERNEL(layer_reusing, Layer<float, true>)

template <typename T, typename U = T, const LayerNormConfig& config = LNCFG_NORM>
__aicore__ void Separate(Stage& s)
{
    s.Run([&](auto... tmp) {
        LayerNorm<U, T, false, config>(s.At<T>(0), s.At<float>(1), s.At<float>(2), s.At<T>(3), s.At<U>(4), s.At<U>(5),
                                       kEpsilon, tmp..., {s[0], s[1], s[2]}, s.Plan<LayerNormSeparateTiling>());
    });
}
HALF_AND_FLOAT(separate, Separate)
KERNEL(separate_mixed, Separate<half, float>)
KERNEL(separate_bare, Separate<float, float, kBareVariance>)

template <typename T>
__aicore__ void Given(Stage& s)
{
    s.Run([&](auto... tmp) {
        Normalize<float, T>(s.At<T>(0), s.At<float>(1), s.At<float>(2), s.At<float>(3), s.At<T>(4), s.At<float>(5),
                            s.At<float>(6), tmp..., kEpsilon, {s[0], s[1], s[2]});
    });
}
HALF_AND_FLOAT(normalize, Given)

template <typename T>
__aicore__ void Rms(Stage& s)
{
    s.Run([&](auto... tmp) {
        RmsNorm<T>(s.At<T>(0), s.At<T>(0), s.At<T>(1), tmp..., T(kEpsilon), s.Plan<RmsNormTiling>());
    });
}
HALF_AND_FLOAT(rms, Rms)

template <typename T>
__aicore__ void Deep(Stage& s)
{
    s.Run([&](auto... tmp) {
        DeepNorm<T>(s.At<T>(0), s.At<T>(1), s.At<T>(2), s.At<T>(3), s.At<T>(4), s.At<T>(5), s.At<T>(6), tmp...,
                    T(-2.5F), T(kEpsilon), s.Plan<DeepNormTiling>());
    });
}
HALF_AND_FLOAT(deep, Deep)

template <typename T>
__aicore__ void Batch(Stage& s)
{
    s.Run([&](auto... tmp) {
        BatchNorm<T>(s.At<T>(0), s.At<T>(1), s.At<T>(2), s.At<T>(0), s.At<T>(3), s.At<T>(4), tmp..., T(kEpsilon),
                     s.Plan<BatchNormTiling>());
    });
}
HALF_AND_FLOAT(batch, Batch)

#if __CCE_AICORE__ == 220
template <typename T>
__aicore__ void Group(Stage& s)
{
    s.Run([&](auto... tmp) {
        GroupNorm<T>(s.At<T>(0), s.At<T>(1), s.At<T>(2), s.At<T>(3), s.At<T>(4), s.At<T>(5), tmp..., T(kEpsilon),
                     s.Plan<GroupNormTiling>());
    });
}
HALF_AND_FLOAT(group, Group)
#endif

// The outputs replace the inputs, crosswise.
template <typename T>
__aicore__ void Grad(Stage& s)
{
    s.Run([&](auto... tmp) {
        LayerNormGrad<T>(s.At<T>(1), s.At<T>(0), s.At<T>(0), s.At<T>(1), s.At<T>(2), s.At<T>(3), s.At<T>(4), tmp...,
                         T(kEpsilon), s.Plan<LayerNormGradTiling>());
    });
}
HALF_AND_FLOAT(grad, Grad)

template <typename T>
__aicore__ void GradBeta(Stage& s)
{
    s.Run([&](auto... tmp) {
        LayerNormGradBeta<T>(s.At<T>(0), s.At<T>(1), s.At<T>(2), s.At<T>(3), tmp..., s.Plan<LayerNormGradBetaTiling>());
    });
}
HALF_AND_FLOAT(grad_beta, GradBeta)

template <typename T>
__aicore__ void Update(Stage& s)
{
    s.Run([&](auto... tmp) {
        WelfordUpdate<T, float, false, kKeepRest>(s.At<float>(0), s.At<float>(1), s.At<float>(2), s.At<float>(3),
                                                  s.At<T>(4), tmp..., {1, s[0], s[1], s.Real(2)});
    });
}
HALF_AND_FLOAT(welford_update, Update)

__aicore__ void Finalize(Stage& s)
{
    const WelfordFinalizePara para = {s[0], s[1], s[2], s[3], s[4], s[5], s.Real(6), s.Real(7)};
    s.Run([&](auto... tmp) {
        if (s[8] != 0) {
            WelfordFinalize(s.At<float>(0), s.At<float>(1), s.At<float>(2), s.At<float>(3), s.At<int32_t>(4), tmp...,
                            para);
        } else {
            WelfordFinalize(s.At<float>(0), s.At<float>(1), s.At<float>(2), s.At<float>(3), tmp..., para);
        }
    });
}
KERNEL(welford_finalize, Finalize)
