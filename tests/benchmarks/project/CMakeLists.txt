pantomo_benchmark(project HEADERS qt LINK pantomo_ui)
