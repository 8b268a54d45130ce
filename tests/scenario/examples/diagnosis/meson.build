if not is_variable('bots_program')
  subdir_done()
endif

test_programs += {
  'name': 'diagnosis',
  'sources': files('main.c', 'planted.c', 'test_arena.c', 'test_program.c', 'test_verdict.c'),
  'dependencies': bots_dep,
  'env': {'BOTS': bots_program.full_path(), 'REPORT': report_program.full_path(),
    'STORED_RECORDING': stored_recording},
  'depends': [bots_program, report_program],
}
