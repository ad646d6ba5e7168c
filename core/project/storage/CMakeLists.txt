pantomo_library(storage DIRECTORIES migrations LINK pantomo_imaging pantomo_stats SQLite3::SQLite3)
