test_programs += {'name': 'room', 'sources': files('test_notices.c')}
