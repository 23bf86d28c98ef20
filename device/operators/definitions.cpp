#include "operators/definitions.h"

#include "operators/json.h"
#include "register/op_def_registry.h"

namespace glasscore::operators {
namespace {

struct Definition {
    const char* type;
    ops::OpDef* (*define)(const char*);
    const char* file;
    int line;
};

struct Registry {
    std::vector<Definition> definitions;
    std::map<std::string, Functions> functions;
    std::map<std::string, std::vector<ops::OpAICoreConfig>> configs;
    std::vector<const TemplateKeys*> templateKeys;
};

Registry& Registered()
{
    static auto* const registry = new Registry;
    return *registry;
}

std::string Object(const Notes& notes, const std::string& more = "")
{
    std::string members = std::string(notes.Members().begin(), notes.Members().end()) + more;
    if (more.empty() && !members.empty()) members.pop_back();
    return "{" + members + "}";
}

template <typename Parts>
std::string PartsJson(const Parts& parts)
{
    return JsonList(parts, [](const auto& part) { return Object(part.notes); });
}

template <typename Holder>
std::string PortsJson(const Holder& holder)
{
    return Text(R"("inputs": )", PartsJson(holder.glasscoreInputs), R"(, "outputs": )",
                PartsJson(holder.glasscoreOutputs));
}

std::string DefinitionJson(const Definition& definition)
{
    const std::unique_ptr<ops::OpDef> def(definition.define(definition.type));
    std::vector<ops::OpAICoreConfig> configs = Registered().configs[definition.type];
    configs.insert(configs.end(), def->AICore().configs.begin(), def->AICore().configs.end());
    const Functions& functions = FunctionsOf(definition.type);
    return Object(
        def->notes,
        Text(R"("type": )", Json(definition.type), R"(, "file": )", Json(definition.file), R"(, "line": )",
             definition.line, ", ", PortsJson(*def), R"(, "attributes": )", PartsJson(def->glasscoreAttributes),
             R"(, "core": )", Object(def->AICore().notes), R"(, "configs": )",
             JsonList(configs, [](const auto& config) { return Object(config.notes, PortsJson(config)); }),
             R"(, "infers_shapes": )", Json(functions.inferShape != nullptr), R"(, "infers_dtypes": )",
             Json(functions.inferDataType != nullptr), R"(, "tiles": )", Json(functions.tiling != nullptr)));
}

std::string LayoutJson(const tiling::Layout& layout)  // NOLINT(misc-no-recursion): structs nest
{
    std::string fields;
    for (const tiling::Field& field : layout.fields) {
        fields += Text(fields.empty() ? "" : ", ", R"({"name": )", Json(field.name), R"(, "offset": )", field.offset,
                       R"(, "size": )", field.size, R"(, "length": )", field.length, R"(, "kind": ")",
                       std::string(1, field.kind), R"(", "nested": )",
                       field.nested != nullptr ? LayoutJson(field.nested()) : "null", "}");
    }
    return Text(R"({"name": )", Json(layout.name), R"(, "file": )", Json(layout.file), R"(, "size": )", layout.size,
                R"(, "fields": [)", fields, "]}");
}

std::string StructJson(const tiling::Registration& registration)
{
    return Text("[", Json(registration.op_type), ", ", LayoutJson(registration.layout()), "]");
}

std::string ParametersJson(const TemplateParameters& parameters)
{
    return JsonList(parameters, [](const TemplateParameter& each) {
        return Text("[", Json(each.kind), ", ", Json(each.name), ", ", each.bits, ", ", Json(each.values), "]");
    });
}

std::string KeysJson(const TemplateKeys* keys)
{
    return Text(R"({"type": )", Json(keys->opType), R"(, "parameters": )", ParametersJson(keys->parameters),
                R"(, "selections": )", JsonList(keys->selections, ParametersJson), "}");
}

}  // namespace

void Notes::AddJson(const char* key, const char* json)
{
    const std::string member = Text(JsonString(key), ": ", json, ",");
    members_.insert(members_.end(), member.begin(), member.end());
}

void Notes::Add(const char* key, const char* text) { AddJson(key, Json(text).c_str()); }
void Notes::Add(const char* key, bool value) { AddJson(key, Json(value).c_str()); }
void Notes::Add(const char* key, int64_t value) { AddJson(key, Json(value).c_str()); }
void Notes::Add(const char* key, float value) { AddJson(key, Json(value).c_str()); }
void Notes::Add(const char* key, const std::vector<bool>& values) { AddJson(key, Json(values).c_str()); }
void Notes::Add(const char* key, const std::vector<int64_t>& values) { AddJson(key, Json(values).c_str()); }
void Notes::Add(const char* key, const std::vector<float>& values) { AddJson(key, Json(values).c_str()); }
void Notes::Add(const char* key, const std::vector<std::vector<int64_t>>& values)
{
    AddJson(key, Json(values).c_str());
}

Functions& FunctionsOf(const char* opType) { return Registered().functions[opType]; }

bool AddDefinition(const char* type, ops::OpDef* (*define)(const char*), const char* file, int line)
{
    Registered().definitions.push_back({type, define, file, line});
    return true;
}

bool AddConfig(const char* type, const char* soc, const ops::OpAICoreConfig& config)
{
    Registered().configs[type].emplace_back(config).notes.Add("soc", soc);
    return true;
}

TemplateKeys::TemplateKeys(const char* type, TemplateParameters declared)
    : opType(type), parameters(std::move(declared))
{
    Registered().templateKeys.push_back(this);
}

bool TemplateKeys::Select(std::vector<TemplateParameters> selected)
{
    selections = std::move(selected);
    return true;
}

size_t IndexOf(const TemplateKeys& keys)
{
    const auto& all = Registered().templateKeys;
    return std::find(all.begin(), all.end(), &keys) - all.begin();
}

std::string DescribeDefinitions(const std::vector<tiling::Registration>& structs)
{
    return Text(R"({"operators": )", JsonList(Registered().definitions, DefinitionJson), R"(, "structs": )",
                JsonList(structs, StructJson), R"(, "template_keys": )", JsonList(Registered().templateKeys, KeysJson),
                "}");
}

}  // namespace glasscore::operators
