#pragma once

#include "core/base/zip/zip_file.h"

#include <pugixml.hpp>

namespace pantomo {

/// The XML parts of an Office Open XML or OpenDocument file. Failures throw Error with the file name and the cause.
class OfficePackage {
public:
    struct Relationship {
        std::string id;
        std::string type; ///< the last segment of the type's URI, such as "worksheet"
        std::string part; ///< relative to the package root
    };

    /// `maxPartSize` limits the decompressed size of each part.
    OfficePackage(const Path& file, std::uintmax_t maxPartSize);

    bool hasPart(const std::string& part) const { return archive_.checksum(part).has_value(); }
    std::string readPart(const std::string& part) const { return archive_.readEntry(part, maxPartSize_); }
    pugi::xml_document parsePart(const std::string& part) const;
    /// Pass an empty `part` for the relationships of the package itself. External targets are omitted.
    std::vector<Relationship> getRelationships(const std::string& part) const;
    /// The part that the package names as its main document, or else `defaultPart`.
    std::string getMainPart(const std::string& defaultPart) const;

private:
    Path file_;
    ZipReader archive_;
    std::uintmax_t maxPartSize_;
};

/// These three ignore namespace prefixes, which differ between producers.
std::string_view getLocalName(const pugi::xml_node& element);
pugi::xml_node findChild(const pugi::xml_node& element, std::string_view localName);
/// Empty if the element has no such attribute.
std::string_view getAttribute(const pugi::xml_node& element, std::string_view localName);

} // namespace pantomo
