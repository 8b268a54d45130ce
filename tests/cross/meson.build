test_programs += {
  'name': 'determinism',
  'sources': files('test_determinism.c'),
  'dependencies': predict_sim_dep,
}
