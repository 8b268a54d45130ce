test_programs += {'name': 'wire_codes', 'sources': files('test_codes.c')}
test_programs += {
  'name': 'wire_vectors',
  'sources': files('test_vectors.c', '../../scenario/wire/dots.c'),
  'args': files('../../../docs/wire-format.md'),
}
