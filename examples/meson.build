foreach folder : ['arena', 'physics', 'report', 'bots', 'play', 'web', 'engine', 'lua', 'guide']
  subdir(folder)
endforeach
