pantomo_benchmark(analysis HEADERS qt LINK pantomo_ui)
add_dependencies(bench-analysis pantomo-engine)
