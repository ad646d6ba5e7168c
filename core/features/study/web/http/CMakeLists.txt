pantomo_library(http HEADERS qt LINK pantomo_qt CppHttplib Qt6::Network)
