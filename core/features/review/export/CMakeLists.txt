pantomo_library(export HEADERS qt LINK pantomo_dicom_write pantomo_review)
