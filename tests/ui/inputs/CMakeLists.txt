pantomo_tests(LINK pantomo_test_ui NEEDS pantomo-engine)
