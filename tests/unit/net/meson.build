test_programs += {
  'name': 'net',
  'sources': files('main.c', 'test_sim.c'),
  'dependencies': [predict_sim_dep],
}
