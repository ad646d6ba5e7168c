pantomo_tests(LINK pantomo_import)
