# The desktop links all of core but its LibTorch targets, which it leaves to pantomo-engine.
pantomo_feature_libraries(features)
pantomo_library(ui MOC HEADERS qt
  DIRECTORIES agreement caries charts common housekeeping labels pacs reports review shell study teaching training viewer
  LINK ${features} qcustomplot Qt6::Concurrent Qt6::Svg Qt6::Widgets)
