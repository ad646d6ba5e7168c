pantomo_library(stats HOT LINK pantomo_domain)
# The counting loops are written to be vectorised.
target_compile_options(pantomo_stats PRIVATE
  "$<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU,Clang,AppleClang>>:-O3;-fno-math-errno;-fno-trapping-math>")
set_target_properties(pantomo_stats PROPERTIES DISABLE_PRECOMPILE_HEADERS ON) # they are built with other options
