pantomo_library(domain HOT LINK pantomo_base)
