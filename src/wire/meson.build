core_sources += files(
  'actions.c', 'channel.c', 'claims.c', 'forecast.c', 'format.c', 'handshake.c', 'history.c',
  'lanes.c', 'model.c', 'notice.c', 'part.c', 'report.c',
  'mail/letters.c', 'mail/mail.c', 'mail/tempo.c',
  'client/connect.c', 'client/connection.c', 'client/foresight.c', 'client/inbox.c',
  'client/receiver.c', 'client/replica.c', 'client/requests.c',
  'room/bodies.c', 'room/choice.c', 'room/feedback.c', 'room/feeder.c', 'room/fitter.c',
  'room/grid.c', 'room/listener.c', 'room/offers.c', 'room/parts.c', 'room/rate.c',
  'room/sends.c', 'room/snapshots.c', 'room/stream.c', 'room/turns.c', 'room/urgency.c',
  'room/viewer.c',
  'gate/door.c', 'gate/gate.c', 'gate/guests.c', 'gate/listen.c', 'gate/messages.c',
  'gate/peers.c', 'gate/seating.c')
