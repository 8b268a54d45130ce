test_programs += {
  'name': 'core',
  'sources': files('main.c', 'test_input.c'),
  'dependencies': support_dep,
}
