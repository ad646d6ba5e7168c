pantomo_library(ml_nn HEADERS torch LINK pantomo_ml_io)
