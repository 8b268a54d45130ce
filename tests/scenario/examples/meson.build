if not (is_variable('bots_program') and predict_ws_dep.found() and predict_enet_dep.found() and
    predict_quic_dep.found())
  subdir_done()
endif

test_programs += {
  'name': 'examples',
  'sources': files('main.c', 'support.c', 'test_bots.c', 'test_mechanics.c', 'test_options.c',
    'test_programs.c', 'test_trace.c'),
  'dependencies': bots_dep,
  'env': {
    'BOTS': bots_program.full_path(),
    'ROOM': room_program.full_path(),
    'MINIMAL': minimal_program.full_path(),
  },
  'depends': [bots_program, room_program, minimal_program],
  'priority': 1,
}

test_programs += {
  'name': 'recipes_test',
  'sources': files('test_recipes.c'),
  'dependencies': [recipes_dep, predict_sim_dep],
}

if physics_dep.found()
  test_programs += {
    'name': 'football_test',
    'sources': files('support.c', 'test_football.c'),
    'dependencies': bots_dep,
    'priority': 1,
  }
endif
