#pragma once

#include <ATen/core/dispatch/Dispatcher.h>

namespace pantomo::ml {

/// oneDNN's operators have no header, so they are called by name.
inline at::Tensor callOperator(const char* name, const char* overload, torch::jit::Stack arguments) {
    c10::Dispatcher::singleton().findSchemaOrThrow(name, overload).callBoxed(arguments);
    return std::move(arguments.front()).toTensor();
}

/// The same setting down and across.
inline std::vector<std::int64_t> both(int value) {
    return {value, value};
}

} // namespace pantomo::ml
