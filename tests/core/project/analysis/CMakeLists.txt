pantomo_tests(LINK pantomo_test_project NEEDS pantomo-engine)
