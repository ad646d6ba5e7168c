pantomo_tests(LINK pantomo_test_project pantomo_training pantomo_demo NEEDS pantomo-cli pantomo-engine pantomo-figures LABELS training SERIAL pipeline teaching)
