project('game', 'c')

executable('minimal', 'minimal.c',
  dependencies: [dependency('libpredict'), dependency('libpredict-sim')])
