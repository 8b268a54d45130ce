if not is_variable('bots_program')
  subdir_done()
endif

test_programs += {
  'name': 'diagnosis',
  'sources': files('arena_test.c', 'main.c', 'planted.c', 'program_test.c'),
  'dependencies': bots_dep,
  'env': {'BOTS': bots_program.full_path(), 'STORED_RECORDING': stored_recording},
  'depends': bots_program,
}
