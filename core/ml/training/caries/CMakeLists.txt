# A target of its own, so that pantomo-engine runs the caries experiment without loading MPI.
pantomo_library(ml_caries HEADERS torch LINK pantomo_ml_inference ZLIB::ZLIB)
