courier_sources = files('courier.c')
stored_recording = meson.current_source_dir() / 'version1.rec'

test_programs += {
  'name': 'diagnose',
  'sources': [courier_sources,
    files('test_cause.c', 'test_check.c', 'main.c', 'test_reader.c', 'test_replay.c')],
  'dependencies': support_dep,
  'env': {'STORED_RECORDING': stored_recording},
}
