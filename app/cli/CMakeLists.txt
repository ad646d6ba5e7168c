pantomo_feature_libraries(features)
pantomo_program(pantomo-cli HEADERS qt LINK pantomo_commands ${features})
