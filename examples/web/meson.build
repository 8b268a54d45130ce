if predict_browser_dep.found()
  executable('client', 'client.c', viewer_sources,
    dependencies: [arena_dep, predict_sim_dep, predict_browser_dep],
    link_args: ['--no-entry', '-sMODULARIZE=1', '-sEXPORT_NAME=createClient', '-sENVIRONMENT=web',
      '-sALLOW_TABLE_GROWTH=1', '-sEXPORTED_RUNTIME_METHODS=ccall,addFunction,UTF8ToString'])
elif bots_dep.found() and predict_ws_dep.found()
  web_program = executable('room', 'room.c', dependencies: bots_dep)
endif
