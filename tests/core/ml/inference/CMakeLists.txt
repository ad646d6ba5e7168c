pantomo_tests(LINK pantomo_test_ml pantomo_demo NEEDS pantomo-cli pantomo-engine SERIAL batch analyser real_radiographs)
target_compile_definitions(test-ml_inference PRIVATE MPIEXEC="${MPIEXEC_EXECUTABLE}")
