pantomo_library(agreement HEADERS qt LINK pantomo_documents pantomo_study)
