pantomo_library(ml_io HEADERS torch LINK pantomo_models LibTorch CURL::libcurl)
