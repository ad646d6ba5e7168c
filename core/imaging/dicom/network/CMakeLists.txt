pantomo_library(dicom_network LINK pantomo_imaging DCMTK::dcmnet DCMTK::dcmtls OpenSSL::Crypto)
