// An operator's prototype, its functions and its chips. C++11, under either string ABI.
#pragma once

#include "glasscore/operators/parameter_defs.h"
#include "register/op_impl_registry.h"

namespace ge {
class Operator;
}

namespace optiling {
using OP_CHECK_FUNC = ge::graphStatus (*)(const ge::Operator&, ge::AscendString&);
using PARAM_GENERALIZE_FUNC = ge::graphStatus (*)(const ge::Operator&, const ge::AscendString&, ge::AscendString&);
}  // namespace optiling

namespace glasscore {
namespace operators {

template <typename Self>
class WithPorts : public Described<Self> {
public:
    ops::OpParamDef& Input(const char* name, const char* file = __builtin_FILE(), int line = __builtin_LINE())
    {
        return PartNamed(glasscoreInputs, name, file, line);
    }
    ops::OpParamDef& Output(const char* name, const char* file = __builtin_FILE(), int line = __builtin_LINE())
    {
        return PartNamed(glasscoreOutputs, name, file, line);
    }

    std::deque<ops::OpParamDef> glasscoreInputs;
    std::deque<ops::OpParamDef> glasscoreOutputs;
};

}  // namespace operators
}  // namespace glasscore

namespace ops {

enum class CommentSection : uint32_t { CATEGORY, BRIEF, CONSTRAINTS, RESTRICTIONS, SEE, THIRDPARTYFWKCOMPAT };
enum class FormatCheckOption : uint32_t { DEFAULT, STRICT };
enum HcclServerType : uint32_t { AICPU, AICORE, CCU, MAX };

// What is different on one kind of chip. The flags steer the vendor's graph compiler, and change no result.
class OpAICoreConfig : public glasscore::operators::WithPorts<OpAICoreConfig> {
public:
    OpAICoreConfig() = default;
    explicit OpAICoreConfig(const char* /*soc*/) {}

    OpAICoreConfig& ExtendCfgInfo(const char* key, const char* value) { return Note(key, value); }
    OpAICoreConfig& AsyncFlag(bool /*flag*/) { return *this; }
    OpAICoreConfig& DynamicCompileStaticFlag(bool /*flag*/) { return *this; }
    OpAICoreConfig& DynamicFormatFlag(bool /*flag*/) { return *this; }
    OpAICoreConfig& DynamicRankSupportFlag(bool /*flag*/) { return *this; }
    OpAICoreConfig& DynamicShapeSupportFlag(bool /*flag*/) { return *this; }
    OpAICoreConfig& NeedCheckSupportFlag(bool /*flag*/) { return *this; }
    OpAICoreConfig& PrecisionReduceFlag(bool /*flag*/) { return *this; }
    OpAICoreConfig& RangeLimitValue(const char* /*value*/) { return *this; }
};

class OpAICoreDef : public glasscore::operators::Described<OpAICoreDef> {
public:
    // A function for the vendor's graph compiler. Their types have changed from release to release.
    struct Uncalled {
        template <typename Function>
        Uncalled(Function /*function*/)
        {
        }
    };

    explicit OpAICoreDef(const char* opType) : functions_(&glasscore::operators::FunctionsOf(opType)) {}

    OpAICoreDef& SetTiling(gert::OpImplRegisterV2::TilingKernelFunc function)
    {
        functions_->tiling = function;
        return *this;
    }

    OpAICoreDef& SetTilingParse(gert::OpImplRegisterV2::TilingParseFunc function)
    {
        functions_->parse = function;
        return *this;
    }

    OpAICoreDef& AddConfig(const char* soc, const OpAICoreConfig& config = OpAICoreConfig())
    {
        configs.push_back(config);
        configs.back().notes.Add("soc", soc);
        return *this;
    }

    OpAICoreDef& LaunchWithZeroEleOutputTensors(bool launch) { return Note("launch_when_empty", launch); }
    OpAICoreDef& SetOpSelectFormat(Uncalled /*function*/) { return Note("selects_formats", true); }
    OpAICoreDef& SetCheckSupport(Uncalled /*function*/) { return *this; }
    OpAICoreDef& SetOpSupportInfo(Uncalled /*function*/) { return *this; }
    OpAICoreDef& SetOpSpecInfo(Uncalled /*function*/) { return *this; }
    OpAICoreDef& SetParamGeneralize(Uncalled /*function*/) { return *this; }

    std::deque<OpAICoreConfig> configs;

private:
    glasscore::operators::Functions* functions_;
};

// An operator that needs other cards is `unsupported` when it is called.
class OpMC2Def {
public:
    OpMC2Def& HcclGroup(const char* /*attribute*/) { return *this; }
    OpMC2Def& HcclGroup(const std::vector<const char*>& /*attributes*/) { return *this; }
    void HcclServerType(enum HcclServerType /*type*/, const char* /*soc*/ = nullptr) {}
};

class OpDef : public glasscore::operators::WithPorts<OpDef> {
public:
    explicit OpDef(const char* type) : type_(type), core_(type) {}
    OpDef(const OpDef&) = default;
    OpDef& operator=(const OpDef&) = default;
    virtual ~OpDef() = default;

    OpAttrDef& Attr(const char* name, const char* file = __builtin_FILE(), int line = __builtin_LINE())
    {
        return glasscore::operators::PartNamed(glasscoreAttributes, name, file, line);
    }

    OpDef& SetInferShape(gert::OpImplRegisterV2::InferShapeKernelFunc function)
    {
        gert::OpImplRegisterV2(type_.GetString()).InferShape(function);
        return *this;
    }

    OpDef& SetInferDataType(gert::OpImplRegisterV2::InferDataTypeKernelFunc function)
    {
        gert::OpImplRegisterV2(type_.GetString()).InferDataType(function);
        return *this;
    }

    OpDef& SetInferShapeRange(gert::OpImplRegisterV2::InferShapeRangeKernelFunc /*function*/) { return *this; }
    OpDef& FormatMatchMode(FormatCheckOption mode) { return Note("strict_formats", mode == FormatCheckOption::STRICT); }
    OpDef& Comment(CommentSection /*section*/, const char* /*comment*/) { return *this; }
    OpDef& EnableFallBack() { return *this; }
    const ge::AscendString& GetOpType() const { return type_; }
    OpAICoreDef& AICore() { return core_; }

    OpMC2Def& MC2()
    {
        Note("communicates", true);
        return communication_;
    }

    std::deque<OpAttrDef> glasscoreAttributes;

private:
    ge::AscendString type_;
    OpAICoreDef core_;
    OpMC2Def communication_;
};

}  // namespace ops
