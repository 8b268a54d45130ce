ode = dependency('ode', required: get_option('physics'))
physics_dep = ode
if ode.found()
  physics_dep = declare_dependency(
    link_with: static_library('physics',
      'draw.c', 'game.c', 'island.c', 'player.c', 'rink.c', 'solver.c', 'twice.c',
      dependencies: [scene_interface_dep, ode.as_system()]),
    compile_args: '-DWITH_PHYSICS',
    dependencies: scene_interface_dep)
  scene_deps += physics_dep
endif
