# The engine's own half gets neither our headers nor our library.
engine_own = static_library('engine_own', 'server.c', 'world.c')

engine_dep = declare_dependency(
  link_with: static_library('engine_client', 'game.c', 'glue.c',
    link_with: engine_own, dependencies: predict_static_dep),
  include_directories: examples_include,
  dependencies: predict_static_dep)
engine_program = executable('engine', 'main.c', dependencies: engine_dep)
