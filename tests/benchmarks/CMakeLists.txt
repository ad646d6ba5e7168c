add_custom_target(benchmarks)

# A program that a bench.py drives. Only ./run bench builds it.
function(pantomo_benchmark name)
  pantomo_program(bench-${name} ${ARGN})
  set_target_properties(bench-${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  add_dependencies(benchmarks bench-${name})
endfunction()
