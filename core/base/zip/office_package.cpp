#include "core/base/zip/office_package.h"

#include "core/base/message.h"

#include <algorithm>

namespace pantomo {
namespace {

std::string_view removePrefix(std::string_view name) {
    return name.substr(name.find(':') + 1);
}

} // namespace

OfficePackage::OfficePackage(const Path& file, std::uintmax_t maxPartSize)
    : file_(file), archive_(file), maxPartSize_(maxPartSize) {}

pugi::xml_document OfficePackage::parsePart(const std::string& part) const {
    const std::string markup = readPart(part);
    pugi::xml_document document;
    const pugi::xml_parse_result result =
        document.load_buffer(markup.data(), markup.size(), pugi::parse_default | pugi::parse_ws_pcdata);
    if (result.status == pugi::status_out_of_memory)
        throw Error("%1: there is not enough memory to read the file", file_);
    if (!result)
        throw Error("%1: the file is damaged or password-protected: '%2' is not valid XML", file_, part);
    return document;
}

std::vector<OfficePackage::Relationship> OfficePackage::getRelationships(const std::string& part) const {
    const std::size_t nameOffset = part.rfind('/') + 1;
    const std::string directory = part.substr(0, nameOffset);
    const std::string listPart = directory + "_rels/" + part.substr(nameOffset) + ".rels";
    std::vector<Relationship> relationships;
    if (!hasPart(listPart))
        return relationships;
    const pugi::xml_document list = parsePart(listPart);
    for (const pugi::xml_node& element : list.document_element().children()) {
        const std::string_view type = getAttribute(element, "Type");
        const std::string target(getAttribute(element, "Target"));
        if (target.empty() || getAttribute(element, "TargetMode") == "External")
            continue;
        const std::u8string path = toPath(target.starts_with('/') ? target.substr(1) : directory + target)
                                       .lexically_normal()
                                       .generic_u8string();
        relationships.push_back({std::string(getAttribute(element, "Id")),
                                 std::string(type.substr(type.rfind('/') + 1)),
                                 {path.begin(), path.end()}});
    }
    return relationships;
}

std::string OfficePackage::getMainPart(const std::string& defaultPart) const {
    const std::vector<Relationship> relationships = getRelationships({});
    const auto main = std::ranges::find(relationships, "officeDocument", &Relationship::type);
    return main == relationships.end() ? defaultPart : main->part;
}

std::string_view getLocalName(const pugi::xml_node& element) {
    return removePrefix(element.name());
}

pugi::xml_node findChild(const pugi::xml_node& element, std::string_view localName) {
    return element.find_child([&](const pugi::xml_node& child) { return getLocalName(child) == localName; });
}

std::string_view getAttribute(const pugi::xml_node& element, std::string_view localName) {
    return element
        .find_attribute(
            [&](const pugi::xml_attribute& attribute) { return removePrefix(attribute.name()) == localName; })
        .value();
}

} // namespace pantomo
