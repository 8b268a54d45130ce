test_programs += {
  'name': 'determinism',
  'sources': files('determinism.c'),
  'dependencies': predict_sim_dep,
}
