/* op_def_registry.h - an operator's definition: its inputs, outputs, attributes and functions.
 * Settings that only steer the graph engine or the generated aclnn call are taken and dropped. */
#ifndef ASCSIM_REGISTER_OP_DEF_REGISTRY_H
#define ASCSIM_REGISTER_OP_DEF_REGISTRY_H

#include "graph/operator.h"
#include "register/op_impl_registry.h"
#include "register/tilingdata_base.h"

#include <iostream>
#include <list>

#define ASCSIM_DROPPED(Name)                            \
    template <typename... Values> auto &Name(Values...) \
    {                                                   \
        return *this;                                   \
    }

namespace ops {

enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC, VIRTUAL };
enum class DependScope { ALL, TILING };
enum class FollowType { ALL, DTYPE, FORMAT, SHAPE };
enum class FormatCheckOption { DEFAULT, STRICT };
enum class CommentSection { CATEGORY, BRIEF, CONSTRAINTS, RESTRICTIONS, SEE, THIRDPARTYFWKCOMPAT };
enum class HcclServerType { AICPU, AICORE, CCU };
// clang-format off
enum class ScalarType : uint32_t {
    UINT64, INT64, UINT32, INT32, UINT16, INT16, UINT8, INT8, FLOAT32, FLOAT16,
};
// clang-format on

struct ScalarVar {
    ScalarVar() = default;
    template <typename T> ScalarVar(ScalarType, T number) : value((long double)number) {}
    long double value = 0; /* which holds any 64-bit integer */
};

class OpParamDef {
    using Self = OpParamDef;
    using Types = std::vector<ge::DataType>;
    using Formats = std::vector<ge::Format>;

public:
    explicit OpParamDef(const char *name) : name(name) {}

    // clang-format off
    Self &ParamType(Option given) { option = given; return *this; }
    Self &DataType(Types given) { types = given; any_type = false; return *this; }
    Self &DataTypeList(Types given) { types = given; any_type = true; return *this; }
    Self &Format(Formats given) { formats = given; any_format = false; return *this; }
    Self &FormatList(Formats given) { formats = given; any_format = true; return *this; }
    Self &ValueDepend(Option, DependScope = {}) { reads_values = true; return *this; }
    Self &OutputShapeDependOnCompute() { shape_is_computed = true; return *this; }
    Self &InitValue(const std::vector<ScalarVar> &values) { initial = values; return *this; }
    // clang-format on
    Self &InitValue(const ScalarVar &value) { return InitValue(std::vector<ScalarVar>(1, value)); }
    Self &InitValue(uint64_t value) { return InitValue(ScalarVar(ScalarType::UINT64, value)); }

    Self &Follow(const char *input, FollowType what = FollowType::ALL)
    {
        for (FollowType part : {FollowType::DTYPE, FollowType::FORMAT, FollowType::SHAPE})
            if (what == FollowType::ALL || what == part)
                follows[part] = input;
        return *this;
    }

    Self &UnknownShapeFormat(Formats) { return *this; }
    Self &FormatForBinQuery(Formats) { return *this; }
    Self &DataTypeForBinQuery(Types) { return *this; }
    ASCSIM_DROPPED(AutoContiguous)
    ASCSIM_DROPPED(IgnoreContiguous)
    ASCSIM_DROPPED(Scalar)
    ASCSIM_DROPPED(ScalarList)
    ASCSIM_DROPPED(To)
    ASCSIM_DROPPED(Version)
    ASCSIM_DROPPED(Comment)

    std::string name;
    Option option = IGNORE; /* if it was not stated */
    Types types;
    Formats formats;
    bool any_type = false, any_format = false; /* a List goes with every entry of the others */
    bool reads_values = false, shape_is_computed = false;
    std::vector<ScalarVar> initial;
    std::map<FollowType, std::string> follows;
};

class OpAttrDef {
    using Self = OpAttrDef;
    template <typename T> using List = std::vector<T>;

public:
    explicit OpAttrDef(const char *name) : name(name) {}

    Self &AttrType(Option given)
    {
        is_required = given == REQUIRED;
        return *this;
    }

    Self &Bool(bool value = false) { return set<bool>("bool", {{value}}); }
    Self &Int(int64_t value = 0) { return set<int64_t>("int", {{value}}); }
    Self &Float(float value = 0) { return set<float>("float", {{value}}); }
    Self &ListBool(List<bool> values = {}) { return set<bool>("list_bool", {values}); }
    Self &ListInt(List<int64_t> values = {}) { return set<int64_t>("list_int", {values}); }
    Self &ListFloat(List<float> values = {}) { return set<float>("list_float", {values}); }
    Self &ListListInt(List<List<int64_t>> values = {}) { return set("list_list_int", values); }
    Self &String(const char *value = "")
    {
        return set<char>("string", {List<char>(value, value + strlen(value))});
    }
    ASCSIM_DROPPED(Version)
    ASCSIM_DROPPED(Comment)

    std::string name, type = "int";
    bool is_required = true;
    List<List<long double>> rows = {{0}}; /* any type of value, as rows of numbers */

private:
    template <typename T> Self &set(const char *given, const List<List<T>> &values)
    {
        type = given;
        rows.clear();
        for (const List<T> &row : values)
            rows.emplace_back(row.begin(), row.end());
        return *this;
    }
};

} // namespace ops

namespace ascsim {

/* The entry of that name, which is added if it is new. */
template <typename T> T &entry_named(std::list<T> &list, const char *name)
{
    for (T &entry : list)
        if (entry.name == name)
            return entry;
    return list.emplace_back(name);
}

struct Ports {
    ops::OpParamDef &Input(const char *name) { return entry_named(inputs, name); }
    ops::OpParamDef &Output(const char *name) { return entry_named(outputs, name); }

    std::list<ops::OpParamDef> inputs, outputs;
};

struct DroppedSettings {
    DroppedSettings &HcclGroup(const char *) { return *this; }
    DroppedSettings &HcclGroup(std::vector<const char *>) { return *this; }
    ASCSIM_DROPPED(HcclServerType)
    ASCSIM_DROPPED(Engine)
    ASCSIM_DROPPED(FlagPartial)
    ASCSIM_DROPPED(FlagAsync)
    ASCSIM_DROPPED(ComputeCost)
    ASCSIM_DROPPED(OpKernelLib)
    ASCSIM_DROPPED(OpkernelLib)
    ASCSIM_DROPPED(KernelSo)
    ASCSIM_DROPPED(FunctionName)
    ASCSIM_DROPPED(UserDefined)
    ASCSIM_DROPPED(ExtendCfgInfo)
};

} // namespace ascsim

namespace ops {

/* What differs on one chip. */
class OpAICoreConfig : public ascsim::Ports {
public:
    OpAICoreConfig(const char * = nullptr) {}

    OpAICoreConfig &ExtendCfgInfo(const char *key, const char *value)
    {
        settings[key] = value;
        return *this;
    }
    ASCSIM_DROPPED(DynamicCompileStaticFlag)
    ASCSIM_DROPPED(DynamicFormatFlag)
    ASCSIM_DROPPED(DynamicRankSupportFlag)
    ASCSIM_DROPPED(DynamicShapeSupportFlag)
    ASCSIM_DROPPED(NeedCheckSupportFlag)
    ASCSIM_DROPPED(PrecisionReduceFlag)
    ASCSIM_DROPPED(AsyncFlag)
    ASCSIM_DROPPED(RangeLimitValue)

    std::map<std::string, std::string> settings;
};

class OpAICoreDef {
public:
    explicit OpAICoreDef(const char *type) : functions(type) {}

    OpAICoreDef &SetTiling(gert::OpImplRegisterV2::TilingKernelFunc function)
    {
        functions.Tiling(function);
        return *this;
    }

    OpAICoreDef &SetTilingParse(gert::OpImplRegisterV2::TilingParseFunc function)
    {
        functions.ascsim_implementation().parse = function;
        return *this;
    }

    OpAICoreDef &AddConfig(const char *chip, const OpAICoreConfig &config = {})
    {
        configs[chip] = config;
        return *this;
    }
    ASCSIM_DROPPED(SetCheckSupport)
    ASCSIM_DROPPED(SetOpSelectFormat)
    ASCSIM_DROPPED(SetOpSupportInfo)
    ASCSIM_DROPPED(SetOpSpecInfo)
    ASCSIM_DROPPED(SetParamGeneralize)
    ASCSIM_DROPPED(LaunchWithZeroEleOutputTensors)

    gert::OpImplRegisterV2 functions;
    std::map<std::string, OpAICoreConfig> configs;
};

class OpDef : public ascsim::Ports {
public:
    explicit OpDef(const char *type) : ascsim_core(type) {}

    OpAttrDef &Attr(const char *name) { return ascsim::entry_named(ascsim_attributes, name); }
    OpAICoreDef &AICore() { return ascsim_core; }

    OpDef &SetInferShape(gert::OpImplRegisterV2::InferShapeKernelFunc function)
    {
        ascsim_core.functions.InferShape(function);
        return *this;
    }

    OpDef &SetInferDataType(gert::OpImplRegisterV2::InferDataTypeKernelFunc function)
    {
        ascsim_core.functions.InferDataType(function);
        return *this;
    }

    ascsim::DroppedSettings MC2() { return {}; }
    ascsim::DroppedSettings AICPU() { return {}; }
    ascsim::DroppedSettings HostCPU() { return {}; }
    ASCSIM_DROPPED(SetInferShapeRange)
    ASCSIM_DROPPED(FormatMatchMode)
    ASCSIM_DROPPED(EnableFallBack)
    ASCSIM_DROPPED(Comment)

    OpAICoreDef ascsim_core;
    std::list<OpAttrDef> ascsim_attributes;
};

} // namespace ops

namespace ascsim {

struct Registered {
    ops::OpDef (*define)(const char *type);
    std::map<std::string, std::function<ops::OpAICoreConfig()>> configs;
};

inline Registered &registered(const std::string &type)
{
    static std::map<std::string, Registered> all;
    return all[type];
}

template <typename Def, typename Info = void> bool add_operator(const char *type)
{
    if constexpr (!std::is_void_v<Info>)
        implementation_of(type).make_info = []() -> void * { return new Info(); };
    registered(type).define = [](const char *name) -> ops::OpDef { return Def(name); };
    return true;
}

} // namespace ascsim

#define OP_ADD(Type, ...) \
    static const bool ascsim_added_##Type = ::ascsim::add_operator<Type, ##__VA_ARGS__>(#Type)

#define REGISTER_OP_AICORE_CONFIG(Type, chip, function) \
    static const bool ascsim_configured_##Type##chip =  \
        bool(::ascsim::registered(#Type).configs[#chip] = function)

#undef ASCSIM_DROPPED

#endif
