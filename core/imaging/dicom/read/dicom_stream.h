#pragma once

#include "core/base/message.h"
#include "core/imaging/radiograph.h"

#include <dcmtk/dcmdata/dcerror.h>
#include <dcmtk/dcmdata/dcistrma.h>

#ifdef _MSC_VER
#include <intrin.h>
#endif

namespace pantomo::dicom {

/// One of DCMTK's input streams, with the limits that DCMTK lacks: it would inflate a deflated file to any size, and
/// it reads nested sequences by recursion until the stack overflows.
template <class Stream>
class BoundedStream : public Stream {
public:
    using Stream::Stream;

    /// Why the stream has failed, if it was for a limit.
    const std::string& refusal() const { return refusal_; }

    OFBool good() const override { return refusal_.empty() && Stream::good(); }
    OFCondition status() const override { return refusal_.empty() ? Stream::status() : EC_InvalidStream; }
    offile_off_t read(void* buffer, offile_off_t length) override {
        constexpr std::intptr_t mostStackBytes = 128 << 10; // about a hundred levels
        constexpr int mostReads = 10'000'000;               // about two million elements
        if (std::abs(stackPosition() - start_) > mostStackBytes)
            refusal_ = message("its sequences are nested too deeply");
        else if (static_cast<std::uintmax_t>(Stream::tell() + length) > largestImageFile || ++reads_ > mostReads)
            refusal_ = message("it unpacks to more than the limit of %1 MiB", largestImageFile / mebibyte);
        return refusal_.empty() ? Stream::read(buffer, length) : 0;
    }

private:
    static std::intptr_t stackPosition() {
#ifdef _MSC_VER
        return reinterpret_cast<std::intptr_t>(_AddressOfReturnAddress());
#else
        return reinterpret_cast<std::intptr_t>(__builtin_frame_address(0));
#endif
    }

    std::intptr_t start_ = stackPosition();
    int reads_ = 0;
    std::string refusal_;
};

} // namespace pantomo::dicom
