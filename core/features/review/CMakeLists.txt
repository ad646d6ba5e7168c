pantomo_library(review HEADERS qt LINK pantomo_analysis pantomo_import pantomo_overlay Qt6::Network)
