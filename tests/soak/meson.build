if not meson.is_cross_build()
  executable('soak', 'audit.c', 'faulty.c', 'game.c', 'guests.c', 'liar.c', 'model.c', 'run.c',
    'soak.c',
    dependencies: [predict_static_dep, predict_sim_dep, dependency('popt')])
endif
