if physics_dep.found()
  scene_deps += declare_dependency(
    link_with: static_library('football',
      'brain.c', 'client.c', 'draw.c', 'game.c', 'house.c', 'pitch.c', 'rules.c', 'series.c',
      dependencies: physics_dep))
endif
