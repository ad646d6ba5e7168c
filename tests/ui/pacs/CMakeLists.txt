pantomo_tests(LINK pantomo_test_ui pantomo_test_dicom Qt6::Network NEEDS pantomo-engine)
