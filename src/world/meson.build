core_sources += files('compare.c', 'edits.c', 'field.c', 'fingerprint.c', 'schema.c', 'step.c',
  'table.c', 'world.c')
