pantomo_benchmark(agreement HEADERS qt LINK pantomo_ui)
