pantomo_tests(LINK pantomo_agreement NEEDS pantomo-cli pantomo-figures)
