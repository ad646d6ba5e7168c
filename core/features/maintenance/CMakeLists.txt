pantomo_library(maintenance HEADERS qt LINK pantomo_backup pantomo_study)
