courier_sources = files('courier.c')
stored_recording = meson.current_source_dir() / 'version1.rec'

test_programs += {
  'name': 'diagnose',
  'sources': [courier_sources,
    files('cause_test.c', 'check_test.c', 'main.c', 'reader_test.c', 'replay_test.c')],
  'dependencies': support_dep,
  'env': {'STORED_RECORDING': stored_recording},
}
