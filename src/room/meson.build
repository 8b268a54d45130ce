core_sources += files('entities.c', 'notices.c', 'players.c', 'replication.c', 'rewind.c', 'room.c',
  'seat.c', 'validate.c')
