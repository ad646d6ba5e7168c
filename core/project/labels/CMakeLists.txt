pantomo_library(labels LINK pantomo_storage)
