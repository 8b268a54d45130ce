if is_variable('play_program')
  test_programs += {'name': 'window', 'sources': files('window_test.c'), 'dependencies': window_dep}
endif
