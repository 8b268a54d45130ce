if not is_variable('engine_program')
  subdir_done()
endif

test_programs += {'name': 'engine_test', 'sources': files('test_engine.c'),
  'dependencies': engine_dep}
test_programs += {'name': 'character_test', 'sources': files('test_character.c'),
  'dependencies': character_dep}

if physics_dep.found() and bots_dep.found()
  test_programs += {
    'name': 'physics_test',
    'sources': files('test_physics.c', '../examples/support.c'),
    'dependencies': bots_dep,
    'priority': 1,
  }
  test_programs += {'name': 'island_test', 'sources': files('test_island.c'),
    'c_args': '-D_POSIX_C_SOURCE=200809L', 'dependencies': [bots_dep, ode.as_system()]}
endif

if get_option('default_library') == 'both'
  test('engine_linkage', find_program('test_linkage.sh'),
    args: [predict.get_static_lib(), engine_program, engine_own])

  # LuaJIT cannot load a library that needs a sanitizer's runtime.
  luajit = find_program('luajit', required: false)
  if luajit.found() and get_option('b_sanitize') == 'none'
    test('lua_client', find_program('test_lua.sh'),
      args: [luajit.full_path(), lua_client, meson.project_source_root() / 'include/pred',
        predict.get_shared_lib(), transports['sim']['library'].get_shared_lib()])
  endif
endif
