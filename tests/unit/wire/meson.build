test_programs += {'name': 'wire_codes', 'sources': files('codes.c')}
test_programs += {
  'name': 'wire_vectors',
  'sources': files('vectors.c', '../../scenario/wire/dots.c'),
  'args': files('../../../docs/wire-format.md'),
}
