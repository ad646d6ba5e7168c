pantomo_library(ml_data HEADERS torch LINK pantomo_imaging LibTorch)
