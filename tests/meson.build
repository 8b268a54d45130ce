# On another platform only the core's scenarios run, and a header stands in for cmocka.
test_link_args = []
if meson.is_cross_build()
  cmocka = declare_dependency(include_directories: 'cross/cmocka')
  folders = ['support', 'scenario/core', 'scenario/drawing', 'scenario/wire', 'scenario/net',
    'scenario/match', 'scenario/fitting', 'cross']
  test_link_args = {
    'emscripten': ['-sEXIT_RUNTIME=1'],
    'windows': ['-Wl,--stack,8388608'],
  }.get(host_machine.system(), [])
else
  cmocka = dependency('cmocka', required: get_option('tests'))
  if not cmocka.found()
    subdir_done()
  endif
  folders = ['support', 'scenario/core', 'scenario/drawing', 'scenario/wire', 'scenario/net',
    'scenario/match', 'scenario/stream', 'scenario/diagnose', 'scenario/examples',
    'scenario/examples/diagnosis', 'scenario/engine', 'scenario/fitting', 'scenario/play',
    'unit/base', 'unit/world', 'unit/room', 'unit/client', 'unit/wire', 'unit/diagnose', 'cross',
    'soak', 'fuzz', 'bench']
  test('docs', find_program('python3'),
    args: [files('tools/snippets.py'), meson.project_source_root(), meson.global_build_root()])
  test('single_file', find_program('package/single-file'),
    args: [meson.current_build_dir() / 'single', cc.cmd_array()],
    timeout: 300)
endif

# Each folder appends {'name', 'sources'} and, if it needs them, 'dependencies', 'c_args', 'args',
# 'depends', 'env' and 'priority' (higher starts sooner: for slow programs).
test_programs = []
foreach folder : folders
  subdir(folder)
endforeach

foreach program : test_programs
  test(program['name'],
    executable(program['name'], program['sources'],
      c_args: program.get('c_args', []),
      link_args: test_link_args,
      include_directories: [private_include, include_directories('.')],
      dependencies: [predict_static_dep, cmocka, program.get('dependencies', [])]),
    args: program.get('args', []),
    depends: program.get('depends', []),
    env: program.get('env', {}),
    priority: program.get('priority', 0),
    timeout: 300)
endforeach
