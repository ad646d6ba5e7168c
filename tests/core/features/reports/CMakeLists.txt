pantomo_tests(LINK pantomo_reports pantomo_import NEEDS pantomo-cli)
# GCC takes the files of a unity build for headers, in which types of an anonymous namespace would be suspect.
target_compile_options(test-reports PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
