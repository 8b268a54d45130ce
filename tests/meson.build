cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found()
  subdir_done()
endif

# Each folder appends {'name', 'sources'} and, if it needs them, 'dependencies', 'c_args', 'args',
# 'depends', 'env' and 'priority' (higher starts sooner: for slow programs).
test_programs = []
foreach folder : ['support', 'unit/base', 'unit/world', 'unit/room', 'unit/client', 'unit/wire',
    'unit/diagnose', 'unit/net', 'scenario/core', 'scenario/drawing', 'scenario/wire',
    'scenario/diagnose', 'scenario/examples', 'soak', 'fuzz', 'bench']
  subdir(folder)
endforeach

foreach program : test_programs
  test(program['name'],
    executable(program['name'], program['sources'],
      c_args: program.get('c_args', []),
      include_directories: [private_include, include_directories('.')],
      dependencies: [predict_static_dep, cmocka, program.get('dependencies', [])]),
    args: program.get('args', []),
    depends: program.get('depends', []),
    env: program.get('env', {}),
    priority: program.get('priority', 0),
    timeout: 300)
endforeach
