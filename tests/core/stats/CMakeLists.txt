pantomo_tests(LINK pantomo_agreement)
