pantomo_library(text LINK pantomo_base)
target_link_libraries(pantomo_text PRIVATE GStreamerTag)
