pantomo_program(pantomo HEADERS qt LINK pantomo_ui)
