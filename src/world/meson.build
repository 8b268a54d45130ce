core_sources += files('audit.c', 'compare.c', 'edits.c', 'field.c', 'fingerprint.c', 'schema.c', 'step.c',
  'table.c', 'world.c')
