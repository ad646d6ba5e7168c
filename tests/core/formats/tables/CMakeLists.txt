pantomo_tests(LINK pantomo_tables)
