pantomo_tests(LINK pantomo_ml_io Qt6::Network)
