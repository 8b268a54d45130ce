scene_interface_dep = declare_dependency(
  link_with: static_library('scene', 'scene.c', dependencies: predict_static_dep),
  include_directories: examples_include,
  dependencies: predict_static_dep)
