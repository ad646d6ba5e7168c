pantomo_library(reports HEADERS qt LINK pantomo_annotations pantomo_document_text pantomo_labels pantomo_tables Qt6::Network)
