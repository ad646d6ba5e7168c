pantomo_tests(LINK pantomo_test_web NEEDS pantomo-cli)
