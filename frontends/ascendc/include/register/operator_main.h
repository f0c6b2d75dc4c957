/* operator_main.h - the main of the program that ascsim makes of an operator's host code.
 *
 *     program describe|infer|tile TYPE CHIPS REQUEST ANSWER
 *
 * The request is numbers between blanks and the answer is JSON; frontends/operator/host.c is the
 * other side. The program is short-lived, and frees nothing. */
#ifndef ASCSIM_REGISTER_OPERATOR_MAIN_H
#define ASCSIM_REGISTER_OPERATOR_MAIN_H

#include "register/op_def_registry.h"
#include "tiling/template_argument.h"

#include <cstdio>
#include <unistd.h>

namespace ascsim::host {

using Text = std::string;
using Params = std::list<ops::OpParamDef>;

/* JSON */

inline Text quoted(const Text &text)
{
    Text result = "\"";
    for (char c : text)
        result += c == '\n' ? "\\n" : c == '"' || c == '\\' ? Text{'\\', c} : Text{c};
    return result + "\"";
}

template <typename T> Text number(T value)
{
    return std::to_string((long long)value);
}

template <typename Items, typename Show> Text list(const Items &items, Show show)
{
    Text result;
    for (const auto &item : items)
        result += (result.empty() ? "" : ",") + show(item);
    return "[" + result + "]";
}

inline Text object(std::initializer_list<std::array<Text, 2>> members)
{
    Text result;
    for (const auto &[key, value] : members)
        result += (result.empty() ? "" : ",") + quoted(key) + ":" + value;
    return "{" + result + "}";
}

/* The definition */

inline void override_params(Params &params, const Params &changes)
{
    for (const ops::OpParamDef &change : changes) {
        ops::OpParamDef &param = entry_named(params, change.name.c_str());
        if (change.option)
            param.ParamType(change.option);
        if (!change.types.empty())
            param.DataType(change.types).any_type = change.any_type;
        if (!change.formats.empty())
            param.Format(change.formats).any_format = change.any_format;
        if (!change.initial.empty())
            param.InitValue(change.initial);
        param.reads_values |= change.reads_values;
    }
}

/* Applies that of the first chip that has one, in a list such as ",ascend910b,ascend910_93,". */
inline ops::OpAICoreConfig *apply_config(ops::OpDef &def, const Text &type, const Text &chips)
{
    for (const auto &[chip, make] : registered(type).configs)
        def.AICore().AddConfig(chip.c_str(), make());
    ops::OpAICoreConfig *best = nullptr;
    size_t least = Text::npos;
    for (auto &[chip, config] : def.AICore().configs)
        if (size_t place = chips.find("," + chip + ","); place < least) {
            least = place;
            best = &config;
        }
    if (best) {
        override_params(def.inputs, best->inputs);
        override_params(def.outputs, best->outputs);
    }
    return best;
}

inline Text describe_param(ops::OpParamDef param)
{
    auto initial = [](const ops::ScalarVar &scalar) {
        char text[64];
        snprintf(text, sizeof text, "%.21Lg", scalar.value);
        return quoted(text);
    };
    return object({
        {"name", quoted(param.name)},
        {"option", number(param.option ? param.option : ops::REQUIRED)},
        {"types", list(param.types, number<int>)},
        {"formats", list(param.formats, number<int>)},
        {"any_type", number(param.any_type)},
        {"any_format", number(param.any_format)},
        {"type_follows", quoted(param.follows[ops::FollowType::DTYPE])},
        {"format_follows", quoted(param.follows[ops::FollowType::FORMAT])},
        {"shape_follows", quoted(param.follows[ops::FollowType::SHAPE])},
        {"reads_values", number(param.reads_values)},
        {"shape_is_computed", number(param.shape_is_computed)},
        {"initial", list(param.initial, initial)},
    });
}

inline Text describe_attribute(const ops::OpAttrDef &attribute)
{
    return object({{"name", quoted(attribute.name)},
                   {"type", quoted(attribute.type)},
                   {"required", number(attribute.is_required)}});
}

inline Text describe(ops::OpDef &def, ops::OpAICoreConfig *config, const Implementation &functions)
{
    uint64_t reads = functions.reads_values;
    for (ops::OpParamDef &input : def.inputs) {
        input.reads_values |= reads & 1;
        reads >>= 1;
    }
    return object({
        {"is_defined", number(true)},
        {"inputs", list(def.inputs, describe_param)},
        {"outputs", list(def.outputs, describe_param)},
        {"attributes", list(def.ascsim_attributes, describe_attribute)},
        {"has_config", number(config != nullptr)},
        {"file", quoted(config ? config->settings["opFile.value"] : "")},
        {"function", quoted(config ? config->settings["opInterface.value"] : "")},
        {"infers_types", number(functions.infer_type != nullptr)},
        {"has_tiling", number(functions.tiling != nullptr)},
    });
}

/* The request */

template <typename T = size_t> T next(FILE *request)
{
    long double value = 0;
    return fscanf(request, "%Lf", &value) == 1 ? (T)value : T();
}

inline void read_shape(FILE *request, gert::Shape &shape)
{
    for (size_t rank = next(request); rank > 0; rank--)
        shape.AppendDim(next<int64_t>(request));
}

/* type, format and origin format; shape and origin shape; a size, a blank and the raw data */
inline gert::Tensor *read_tensor(FILE *request)
{
    auto type = (ge::DataType)next(request);
    auto format = (ge::Format)next(request), origin = (ge::Format)next(request);
    gert::StorageShape shape;
    read_shape(request, shape.MutableStorageShape());
    read_shape(request, shape.MutableOriginShape());
    size_t size = next(request);
    char *data = size ? new char[size] : nullptr;
    if (data && (fgetc(request) != ' ' || fread(data, 1, size, request) != size))
        abort();
    return new gert::Tensor(shape, {origin, format, {}}, data ? gert::kOnHost : gert::kOnDeviceHbm,
                            type, data);
}

inline Side read_side(FILE *request, size_t count, bool keeps_places)
{
    Side side;
    for (; count > 0; count--) {
        size_t members = next(request);
        side.anchors.emplace_back(side.tensors.size(), members);
        if (members == 0 && keeps_places)
            side.tensors.push_back(nullptr);
        for (; members > 0; members--)
            side.tensors.push_back(read_tensor(request));
    }
    return side;
}

/* Zeros follow the items: they end a string, and code may read a bool as a wider type. */
template <typename T> gert::ContinuousVector vector_of(const std::vector<long double> &row)
{
    T *items = new T[row.size() + 8]();
    std::copy(row.begin(), row.end(), items);
    return {items, row.size()};
}

/* 0 for the default; or 1, and the value as a count of rows, each with its length */
inline const void *read_attribute(FILE *request, ops::OpAttrDef attribute)
{
    if (next(request)) {
        attribute.rows.assign(next(request), {});
        for (auto &row : attribute.rows)
            for (size_t length = next(request); length > 0; length--)
                row.push_back(next<long double>(request));
    }
    auto is = [&](const char *word) { return attribute.type.find(word) != Text::npos; };
    auto *value = new gert::ContinuousVectorVector;
    for (const auto &row : attribute.rows)
        value->ascsim_rows.push_back(is("float")  ? vector_of<float>(row)
                                     : is("bool") ? vector_of<bool>(row)
                                     : is("int")  ? vector_of<int64_t>(row)
                                                  : vector_of<char>(row));
    if (is("list_list"))
        return value;
    return is("list") ? value->Get(0) : value->Get(0)->GetData();
}

inline gert::ComputeNodeInfo read_node(FILE *request, const char *type, const ops::OpDef &def)
{
    gert::ComputeNodeInfo node{type,
                               read_side(request, def.inputs.size(), false),
                               read_side(request, def.outputs.size(), true),
                               {}};
    for (const ops::OpAttrDef &attribute : def.ascsim_attributes)
        node.attributes.ascsim_values.push_back(read_attribute(request, attribute));
    return node;
}

/* Inference */

inline Text failure(const char *function)
{
    return object({{"failed", quoted(function)}});
}

inline Text describe_output(const gert::Tensor *tensor)
{
    if (!tensor)
        return "null";
    const gert::Shape &shape = tensor->GetOriginShape();
    std::vector<int64_t> dims;
    for (size_t i = 0; i < std::min(shape.GetDimNum(), shape.kMaxDimNum); i++)
        dims.push_back(shape[i]);
    return object(
        {{"type", number(tensor->GetDataType())}, {"shape", list(dims, number<int64_t>)}});
}

inline Text infer(const gert::ComputeNodeInfo &node, const Implementation &functions)
{
    gert::InferDataTypeContext types(&node);
    if (functions.infer_type && functions.infer_type(&types) != ge::GRAPH_SUCCESS)
        return failure("InferDataType");
    gert::InferShapeContext shapes(&node);
    if (functions.infer_shape && functions.infer_shape(&shapes) != ge::GRAPH_SUCCESS)
        return failure("InferShape");
    return object({{"outputs", list(node.outputs.tensors, describe_output)}});
}

/* Tiling */

/* The kernel's structs for the tilings that the host declared field by field. */
class Structs {
public:
    explicit Structs(const Text &type)
    {
        for (const TilingClass *entry = TilingClass::newest; entry; entry = entry->older)
            is_written_[entry->make()->GetTilingClassName()] = false;
        for (const TilingClass *entry = TilingClass::newest; entry; entry = entry->older) {
            if (entry->owner == type)
                default_name = write(*entry->make());
            else if (Text(entry->owner).rfind(type + "_", 0) == 0)
                write(*entry->make());
        }
    }

    Text source, default_name;

private:
    /* Returns the name. One that the project has not registered is the high-level API's. */
    Text write(const optiling::TilingDef &tiling)
    {
        Text name = tiling.GetTilingClassName(), body;
        if (!is_written_.count(name))
            return "AscendC::tiling::" + name;
        if (is_written_[name])
            return name;
        is_written_[name] = true;
        bool follows_nested = false;
        for (const optiling::TilingDef::Field &field : tiling.ascsim_fields()) {
            body += field.nested || follows_nested ? "    alignas(8) " : "    ";
            body += field.nested ? write(tiling.ascsim_nested(field)) : field.type;
            body +=
                Text(" ") + field.name + (field.count ? "[" + number(field.count) + "];\n" : ";\n");
            follows_nested = field.nested;
        }
        source += "class alignas(8) " + name + " {\npublic:\n" + body + "};\n";
        return name;
    }

    std::map<Text, bool> is_written_;
};

inline Text template_arguments(uint64_t key)
{
    if (!tpl::Declaration::in_use)
        return "[]";
    return list(tpl::Declaration::in_use->parameters, [&](const tpl::Parameter &p) {
        uint64_t value = p.bits < 64 ? key % (UINT64_C(1) << p.bits) : key;
        key = p.bits < 64 ? key >> p.bits : 0;
        if (p.sort == p.INDEXED)
            value = value < p.values.size() ? p.values[value] : UINT64_MAX;
        return object({{"name", quoted(p.name)},
                       {"value", number(value)},
                       {"is_type", number(p.sort == p.TYPE)}});
    });
}

inline Text tile(const gert::ComputeNodeInfo &node, const Implementation &functions)
{
    void *info = functions.make_info ? functions.make_info() : nullptr;
    gert::TilingParseContext parsing(&node, info);
    if (functions.parse && functions.parse(&parsing) != ge::GRAPH_SUCCESS)
        return failure("TilingParse");
    gert::TilingContext context(&node, info);
    if (functions.tiling(&context) != ge::GRAPH_SUCCESS)
        return failure("tiling");
    const gert::TilingData &data = *context.GetRawTilingData();
    auto *bytes = (const uint8_t *)data.GetData();
    std::vector<uint8_t> used(bytes, bytes + std::min(data.GetDataSize(), data.GetCapacity()));
    Structs structs(node.type);
    return object({
        {"key", number(context.GetTilingKey())},
        {"blocks", number(context.GetBlockDim())},
        {"workspace", number(context.GetWorkspaceSizes(1)[0])},
        {"data", list(used, number<int>)},
        {"structs", quoted(structs.source)},
        {"default_struct", quoted(structs.default_name)},
        {"is_encoded", number(tpl::Declaration::has_encoded)},
        {"template", template_arguments(context.GetTilingKey())},
    });
}

inline Text answer(const Text &question, const char *type, const char *chips, FILE *request)
{
    if (!registered(type).define)
        return "{}";
    ops::OpDef def = registered(type).define(type);
    ops::OpAICoreConfig *config = apply_config(def, type, chips);
    const Implementation &functions = implementation_of(type);
    if (question == "describe")
        return describe(def, config, functions);
    gert::ComputeNodeInfo node = read_node(request, type, def);
    return question == "infer" ? infer(node, functions) : tile(node, functions);
}

inline int run(int count, char **words)
{
    FILE *request = count == 6 ? fopen(words[4], "rb") : nullptr;
    if (!request)
        return 1;
    alarm(60);
    Text json = answer(words[1], words[2], words[3], request);
    FILE *out = fopen(words[5], "w");
    bool is_written = out && fputs(json.c_str(), out) >= 0;
    fflush(nullptr);
    _Exit(!is_written); /* or the host library would give a verdict on no launches */
}

} // namespace ascsim::host

#endif
