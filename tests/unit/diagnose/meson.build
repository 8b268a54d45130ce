reseal_sources = files('reseal.c')

test_programs += {
  'name': 'record_format',
  'sources': [courier_sources, reseal_sources, files('test_format.c')],
  'dependencies': support_dep,
  'env': {'STORED_RECORDING': stored_recording},
}
