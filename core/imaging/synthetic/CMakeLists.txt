pantomo_library(synthetic HOT LINK pantomo_imaging)
