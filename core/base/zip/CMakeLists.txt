pantomo_library(zip LINK pantomo_base libzip::zip pugixml::pugixml)
