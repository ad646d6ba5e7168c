pantomo_library(test_support HEADERS test LINK pantomo_qt Qt6::Test Qt6::Widgets)
target_compile_definitions(pantomo_test_support PRIVATE PANTOMO_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
