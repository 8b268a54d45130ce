venue_sources = wire_game_sources + files('venue.c')

test_programs += {
  'name': 'match_scenarios',
  'sources': venue_sources + files('main.c', 'match.c', 'test_admission.c', 'test_messages.c',
    'test_returning.c', 'test_rooms.c'),
  'dependencies': support_dep,
}
