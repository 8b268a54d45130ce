test_programs += {
  'name': 'drawing',
  'sources': files('main.c', 'crowd.c', 'test_shortcuts.c'),
  'dependencies': support_dep,
}
