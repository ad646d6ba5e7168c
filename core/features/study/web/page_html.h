#pragma once

#include "core/features/study/web/page_content.h"

namespace pantomo {

/// JSON values by their names in the page: "image/TASK_TOKEN", "whole/TASK_TOKEN" and "example/CONDITION_INDEX".
using PageResources = std::vector<std::pair<std::string, std::string>>;

/// The reading page as one HTML document. Its Content-Security-Policy allows only its own script and style sheet, and
/// requests only in PageMode::Server, where `resources` is empty. Thread-safe.
std::string renderReadingPage(const PageContent& content, PageResources resources = {});

/// The resource "example/CONDITION_INDEX": a JSON string with a data URL, which is empty if there is no example.
std::string encodeExampleResource(const Condition& condition);

} // namespace pantomo
