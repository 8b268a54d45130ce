recipes_dep = declare_dependency(
  link_with: static_library('recipes', 'client.c', 'game.c', 'problem.c', 'server.c',
    dependencies: predict_static_dep),
  include_directories: examples_include)
