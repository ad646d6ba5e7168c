#pragma once

#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/dcmdata/dcfilefo.h>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

/// The common ground of the files that use DCMTK. Only they include this.
namespace pantomo::dicom {

/// Registers the decoders and silences DCMTK's log, which could quote a patient's name. Any thread may call it.
void prepare();

/// Whether a DCMTK decoder has warned of corrupt data on this thread since the last call.
bool takeCorruptionFlag();

/// Converts all text to UTF-8. Text that its declared character set does not decode is read as UTF-8 or Latin-1.
void convertTextToUtf8(DcmItem& data);

enum class TextEncoding { Utf8, Unchanged };

/// A whole file, by default with its text converted to UTF-8. Throws Error with the cause.
std::unique_ptr<DcmFileFormat> parse(std::string_view bytes, TextEncoding encoding = TextEncoding::Utf8);
/// The same, but long values such as the pixels stay in the file until they are asked for.
std::unique_ptr<DcmFileFormat> openFile(const std::filesystem::path& file);

/// All values of an element, or nothing if it is absent.
std::string text(DcmItem& item, const DcmTagKey& tag);
/// One value of an element of any numeric kind.
std::optional<double> number(DcmItem& item, const DcmTagKey& tag, unsigned long index = 0);

void put(DcmItem& item, std::initializer_list<std::pair<DcmTagKey, std::string>> values);
/// Appends an item to a sequence, which is made if need be.
DcmItem& addItem(DcmItem& parent, const DcmTagKey& sequence);
void addCode(DcmItem& parent, const DcmTagKey& sequence, const char* value, const char* scheme, const char* meaning);
/// For unsigned grey values in which 0 is black.
void describePixels(DcmItem& item, int width, int height, int bits);
std::string newUid();
/// A UID that depends only on `seed`.
std::string deriveUid(std::string_view seed);

/// A whole file's bytes. Throws Error with the cause.
std::string serialise(DcmFileFormat& file);

} // namespace pantomo::dicom
