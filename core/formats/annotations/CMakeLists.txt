pantomo_library(annotations HEADERS qt LINK pantomo_imaging pantomo_text pantomo_qt yaml-cpp::yaml-cpp)
