#include "core/base/installation.h"

#include <array>

#if defined(_WIN32)
#include <windows.h>
#elif defined(__APPLE__)
#include <mach-o/dyld.h>
#endif

namespace pantomo {
namespace {

Path ownProgram() {
#if defined(_WIN32)
    std::array<wchar_t, 32768> name{};
    GetModuleFileNameW(nullptr, name.data(), static_cast<DWORD>(name.size()));
    return name.data();
#elif defined(__APPLE__)
    std::array<char, 4096> name{};
    auto size = static_cast<std::uint32_t>(name.size());
    _NSGetExecutablePath(name.data(), &size);
    return std::filesystem::canonical(name.data());
#else
    return std::filesystem::read_symlink("/proc/self/exe");
#endif
}

} // namespace

const char* version() {
    return PANTOMO_VERSION;
}

Path programPath(std::string_view name) {
    const Path own = ownProgram();
    return (own.parent_path() / toPath(name)).replace_extension(own.extension());
}

Path resourcePath(std::string_view relative) {
    return ownProgram().parent_path().parent_path() / "share" / "pantomo" / toPath(relative);
}

} // namespace pantomo
