core_sources += files('audience.c', 'entities.c', 'notices.c', 'players.c', 'replication.c',
  'rewind.c', 'room.c', 'seat.c', 'validate.c')
