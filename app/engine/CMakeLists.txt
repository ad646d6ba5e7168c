# Like the trainer, it links LibTorch and no Qt.
pantomo_program(pantomo-engine QUICK_BUILD LINK pantomo_commands pantomo_ml)
