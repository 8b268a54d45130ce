core_sources += files('actions.c', 'channel.c', 'handshake.c', 'lanes.c', 'part.c', 'report.c',
  'client/connect.c', 'client/connection.c', 'client/replica.c',
  'room/broadcast.c', 'room/listen.c', 'room/peers.c', 'room/snapshots.c', 'room/viewer.c')
