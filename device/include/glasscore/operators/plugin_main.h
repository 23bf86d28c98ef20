// The program that shows one node to a parser plugin. glasscore/models/importers/plugins.py is the other end.
// Each word ends in a null. The request is the node's type and name, then each attribute's name, kind, count and items.
#pragma once

#include <algorithm>
#include <iostream>
#include <limits>

#include "register/register.h"

namespace glasscore::operators {

inline std::string ReadWord()
{
    std::string word;
    std::getline(std::cin, word, '\0');
    return word;
}

inline ge::Operator ReadNode()
{
    const std::string type = ReadWord();
    ge::Operator node(ReadWord(), type);
    for (std::string name = ReadWord(); std::cin; name = ReadWord()) {
        AttributeValue& value = node.GlasscoreState().attributes[name];
        const bool areNumbers = ReadWord() == "numbers";
        for (int count = std::stoi(ReadWord()); count > 0; count--) {
            areNumbers ? value.Add(std::stold(ReadWord())) : value.Add(ReadWord());
        }
    }
    return node;
}

inline void Answer(const char* outcome, const std::string& type)
{
    std::cout << '\0' << "glasscore answer" << '\0' << outcome << '\0' << type << '\0';
}

inline void Parse(const ParserPlugin& plugin, const ge::Operator& node)
{
    if (!plugin.lacking.empty()) {
        Answer("unsupported", plugin.type);
        std::cout << plugin.lacking << '\0';
        return;
    }
    ge::Operator result(node.GetName(), plugin.type);
    const bool parsed = !plugin.parse || plugin.parse(node, result) == ge::SUCCESS;
    Answer(parsed ? "parsed" : "refused", plugin.type);
    std::cout << std::defaultfloat << std::dec;
    std::cout.precision(std::numeric_limits<long double>::max_digits10);
    for (const auto& [name, value] : result.GlasscoreState().attributes) {
        std::cout << name << '\0' << value.numbers.size() + value.texts.size() << '\0';
        for (const long double number : value.numbers) std::cout << number << '\0';
        for (const std::string& text : value.texts) std::cout << text << '\0';
    }
}

}  // namespace glasscore::operators

int main(int, char** arguments)
{
    using namespace glasscore::operators;
    const ge::Operator node = ReadNode();
    for (const ParserPlugin& plugin : ParserPlugin::All()) {
        const std::vector<std::string>& types = plugin.originTypes;
        if (plugin.framework == std::stoi(arguments[1]) && std::count(types.begin(), types.end(), node.GetOpType())) {
            Parse(plugin, node);
            return 0;
        }
    }
    Answer("unknown", "");
}
