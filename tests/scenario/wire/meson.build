wire_game_sources = files('game.c')
wire_rig_sources = wire_game_sources + files('wire.c')

test_programs += {
  'name': 'wire_scenarios',
  'sources': wire_rig_sources + files('main.c', 'test_churn.c', 'test_faults.c', 'test_input.c',
    'test_joining.c', 'test_state.c'),
  'dependencies': support_dep,
}

if predict_ws_dep.found() and not meson.is_cross_build()
  node = find_program('node', required: get_option('tests'))
  dots_room = executable('dots_room', 'dots_room.c', 'dots.c',
    dependencies: [predict_static_dep, predict_ws_dep])
  if node.found()
    test('wire_node_client', node,
      args: [files('client.cjs'), dots_room],
      env: {'NODE_PATH': '/usr/share/nodejs'},
      timeout: 120)
  endif
endif
