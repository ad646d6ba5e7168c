pantomo_tests(LINK pantomo_test_ml pantomo_demo NEEDS pantomo-cli pantomo-engine LABELS training SERIAL grid training)
target_compile_definitions(test-ml_training PRIVATE MPIEXEC="${MPIEXEC_EXECUTABLE}")
