pantomo_tests(LINK pantomo_test_web LABELS browser SERIAL chromium firefox)
