# Apart from the engine, because loading MPI would slow the start of every analysis.
pantomo_program(pantomo-trainer LINK pantomo_commands pantomo_ml_training LibTorchCuda)
target_sources(pantomo-trainer PRIVATE ../engine/main.cpp)
add_dependencies(pantomo-engine pantomo-trainer)
