# OpenCV's QR decoder checks the codes independently of their encoder.
find_package(OpenCV 5 REQUIRED COMPONENTS objdetect)
pantomo_tests(LINK pantomo_test_web opencv_objdetect)
