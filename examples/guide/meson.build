guide_game = files('game.c')
guide_client = files('client.c')
guide_client_needs = [predict_sim_dep, predict_ws_dep, sdl]
if predict_ws_dep.found() and sdl.found()
  guide_server_program = executable('server', 'server.c', guide_game,
    dependencies: [predict_dep, predict_ws_dep])
  executable('client', guide_client, guide_game, dependencies: [predict_dep, guide_client_needs])
endif
