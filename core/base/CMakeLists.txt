pantomo_library(base LINK Threads::Threads libdeflate::libdeflate_shared nlohmann_json::nlohmann_json)
target_compile_definitions(pantomo_base PRIVATE PANTOMO_VERSION="${PROJECT_VERSION}")
