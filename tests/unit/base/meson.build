test_programs += {'name': 'base', 'sources': files('test_base.c')}
