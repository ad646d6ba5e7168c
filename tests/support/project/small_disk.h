#pragma once

#include "tests/support/test.h"

namespace pantomo::test {

/// A real file system of a few mebibytes, in memory, that only this process and its children see.
class SmallDisk {
public:
    /// Mounting needs a namespace of one's own. Outside of one, this runs the whole test file again inside one and
    /// returns false; where the system allows none, it marks the file as skipped.
    static bool enter(const char* testStem);

    SmallDisk();
    SmallDisk(const SmallDisk&) = delete;
    SmallDisk& operator=(const SmallDisk&) = delete;
    ~SmallDisk();

    Path operator/(std::string_view name) const { return mountPoint_ / name; }
    void fillBut(std::uintmax_t freeBytes) const;
    void makeRoom() const;
    /// No file on it may be open for writing.
    void makeReadOnly() const;

private:
    Scratch mountPoint_;
};

} // namespace pantomo::test
