pantomo_library(test_ui HEADERS test LINK pantomo_test_project pantomo_ui)
