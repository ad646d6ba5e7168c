pantomo_tests(LINK pantomo_caries pantomo_demo NEEDS pantomo-cli pantomo-engine pantomo-figures SERIAL commands)
