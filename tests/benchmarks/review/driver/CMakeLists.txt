pantomo_benchmark(review HEADERS qt LINK pantomo_ui)
