test_programs += {
  'name': 'core',
  'sources': files(
    'core.c',
    'main.c',
    'test_clock.c',
    'test_commands.c',
    'test_hitches.c',
    'test_input.c',
    'test_late_input.c',
    'test_lead.c',
    'test_sequence.c',
  ),
  'dependencies': support_dep,
}
