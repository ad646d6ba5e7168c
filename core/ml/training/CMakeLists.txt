pantomo_library(ml_training HEADERS torch DIRECTORIES crops LINK pantomo_ml_inference pantomo_tables MPI::MPI_CXX ZLIB::ZLIB)
