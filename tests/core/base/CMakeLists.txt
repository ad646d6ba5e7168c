pantomo_tests(NEEDS pantomo-cli pantomo-engine)
