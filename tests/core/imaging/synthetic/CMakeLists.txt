pantomo_tests(LINK pantomo_demo)
