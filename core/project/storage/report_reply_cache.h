#pragma once

#include "core/project/storage/database.h"

namespace pantomo {

/// A language model's replies by the digest of their requests, in a file of their own that may be deleted at any time.
/// The replies quote patients' reports, so only the owner can read the file.
/// Each is on disk when store() returns. One object serves one thread.
class ReplyCache {
public:
    explicit ReplyCache(const Path& file);

    std::optional<std::string> find(std::string_view digest) const;
    void store(std::string_view digest, std::string_view reply);

private:
    Database database_;
};

} // namespace pantomo
