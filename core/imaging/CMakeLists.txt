find_package(DCMTK 3.7 CONFIG REQUIRED GLOBAL)
find_package(OpenJPEG CONFIG REQUIRED GLOBAL)
find_package(JPEG REQUIRED GLOBAL)
find_package(TIFF REQUIRED GLOBAL)
find_package(OpenSSL 3 REQUIRED GLOBAL)
pantomo_library(imaging DIRECTORIES dicom/read LINK pantomo_domain pantomo_text opencv_core opencv_geometry opencv_imgcodecs opencv_imgproc DCMTK::dcmdata DCMTK::dcmimage DCMTK::dcmjpeg DCMTK::dcmjpls openjp2
  JPEG::JPEG TIFF::TIFF libdeflate::libdeflate_shared OpenSSL::Crypto)
