#include "app/commands/command.h"
#include "core/imaging/process_settings.h"

int main(int argc, char** argv) {
    pantomo::configureAllocator();
    return pantomo::cli::runProgram(argc, argv);
}
