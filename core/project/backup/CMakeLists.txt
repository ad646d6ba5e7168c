pantomo_library(backup HEADERS qt LINK pantomo_import pantomo_zip)
