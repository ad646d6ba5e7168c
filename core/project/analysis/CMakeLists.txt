pantomo_library(analysis HEADERS qt MOC LINK pantomo_models pantomo_qt pantomo_storage)
