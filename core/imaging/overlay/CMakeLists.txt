pantomo_library(overlay HEADERS qt LINK pantomo_imaging pantomo_qt Qt6::Gui)
