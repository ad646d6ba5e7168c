pantomo_library(import HEADERS qt LINK pantomo_analysis pantomo_labels pantomo_tables)
