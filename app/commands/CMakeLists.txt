pantomo_library(commands LINK pantomo_base CLI11::CLI11)
target_compile_definitions(pantomo_commands PUBLIC CLI11_COMPILE)
