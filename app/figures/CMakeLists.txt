pantomo_program(pantomo-figures HEADERS qt LINK pantomo_ui)
add_dependencies(pantomo pantomo-figures)
