pantomo_benchmark(pacs HEADERS qt LINK pantomo_ui)
