pantomo_tests(LINK pantomo_demo NEEDS pantomo-engine)
