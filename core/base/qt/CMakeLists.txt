pantomo_library(qt HEADERS qt LINK pantomo_base Qt6::Core)
