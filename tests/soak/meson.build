if not meson.is_cross_build()
  executable('soak', 'audit.c', 'evening.c', 'faulty.c', 'game.c', 'guests.c', 'liar.c',
    'model.c', 'narrows.c', 'run.c', 'soak.c', '../support/tap.c', venue_sources,
    include_directories: [private_include, include_directories('..')],
    dependencies: [predict_static_dep, predict_sim_dep, dependency('popt')])
endif
