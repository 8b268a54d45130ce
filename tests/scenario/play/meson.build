if is_variable('play_program')
  window_env = {
    'SDL_VIDEODRIVER': 'dummy',
    'LSAN_OPTIONS': 'suppressions="@0@"'.format(meson.current_source_dir() / 'leaks.supp'),
  }
  test_programs += {
    'name': 'window',
    'sources': files('test_window.c'),
    'dependencies': window_dep,
    'env': window_env,
  }
  if predict_ws_dep.found()
    test('play', play_program, args: ['--seconds', '0.5'], env: window_env)
  endif
endif

if is_variable('guide_server_program')
  guide_callable = static_library('guide_client', guide_client,
    c_args: ['-Dmain=guide_client_main', '-Wno-missing-prototypes'],
    dependencies: guide_client_needs)
  test_programs += {
    'name': 'guide',
    'sources': [files('test_guide.c'), guide_game],
    'dependencies': [guide_client_needs,
      declare_dependency(link_with: guide_callable, include_directories: examples_include)],
    'env': {'SERVER': guide_server_program.full_path()},
    'depends': guide_server_program,
  }
endif
