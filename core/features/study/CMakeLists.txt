pantomo_library(study HEADERS qt LINK pantomo_analysis pantomo_imaging pantomo_labels pantomo_qt pantomo_tables Qt6::Network)
