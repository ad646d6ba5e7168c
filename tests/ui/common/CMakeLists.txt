pantomo_tests(LINK pantomo_ui)
