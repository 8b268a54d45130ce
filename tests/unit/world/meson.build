test_programs += {'name': 'world', 'sources': files('main.c', 'test_fields.c', 'test_tables.c')}
