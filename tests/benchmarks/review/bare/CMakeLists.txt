pantomo_benchmark(bare-window HEADERS qt LINK Qt6::Widgets)
