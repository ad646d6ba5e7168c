pantomo_library(caries HEADERS qt LINK pantomo_classical pantomo_training)
