core_sources += files('actions.c', 'channel.c', 'connect.c', 'handshake.c', 'lanes.c', 'listen.c',
  'part.c', 'replica.c', 'report.c', 'snapshots.c', 'viewer.c')
