stored_recording = meson.current_source_dir() / 'version1.rec'

test_programs += {
  'name': 'diagnose',
  'sources': [courier_sources,
    files('lab.c', 'main.c', 'test_cause.c', 'test_check.c', 'test_check_reach.c',
      'test_check_state.c', 'test_flight.c', 'test_reader.c', 'test_replay.c', 'test_seen.c',
      'test_walk.c')],
  'dependencies': support_dep,
  'env': {'STORED_RECORDING': stored_recording,
    'STORED_WALK': meson.current_source_dir() / 'version2.rec'},
}
