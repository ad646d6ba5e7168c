pantomo_library(models LINK pantomo_annotations ZLIB::ZLIB)
