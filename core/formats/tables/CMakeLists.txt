pantomo_library(tables LINK pantomo_stats)
