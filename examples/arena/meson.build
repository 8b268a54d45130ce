arena_sources = files('actor.c', 'brain.c', 'control.c', 'dash.c', 'door.c', 'draw.c', 'game.c',
  'grenade.c', 'health.c', 'kart.c', 'level.c', 'platform.c', 'shot.c', 'teleport.c', 'walk.c',
  'yard.c')
arena_dep = declare_dependency(
  link_with: static_library('arena', arena_sources, dependencies: scene_interface_dep),
  dependencies: scene_interface_dep)

# What the programs can play. Another scene adds itself, with a -DWITH_ flag in its compile_args.
scene_deps = [arena_dep]
