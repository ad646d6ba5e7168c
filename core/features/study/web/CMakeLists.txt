pantomo_library(web HEADERS qt LINK pantomo_http pantomo_study qrcodegen ZLIB::ZLIB)
