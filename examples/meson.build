# Files name each other from here, as in "scene/scene.h".
examples_include = include_directories('.')

foreach folder : ['scene', 'arena', 'physics', 'football', 'bots', 'play', 'web',
    'engine', 'character', 'lua', 'guide', 'recipes']
  subdir(folder)
endforeach

minimal_program = executable('minimal', 'minimal.c', dependencies: [predict_dep, predict_sim_dep])
