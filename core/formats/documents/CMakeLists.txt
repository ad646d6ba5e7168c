pantomo_library(documents HEADERS qt LINK pantomo_qt pantomo_stats)
