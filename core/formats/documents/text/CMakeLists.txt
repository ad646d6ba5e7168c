pantomo_library(document_text HEADERS qt LINK pantomo_qt pantomo_text pantomo_zip Qt6::Gui)
target_link_libraries(pantomo_document_text PRIVATE Poppler opencv_core opencv_geometry opencv_imgproc)
