pantomo_tests(LINK pantomo_domain)
