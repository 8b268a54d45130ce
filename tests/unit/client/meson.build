test_programs += {'name': 'client', 'sources': files('test_states.c'), 'dependencies': support_dep}
