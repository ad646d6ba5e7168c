pantomo_library(teaching HEADERS qt LINK pantomo_documents pantomo_web)
