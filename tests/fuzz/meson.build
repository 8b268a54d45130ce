if not get_option('fuzz')
  subdir_done()
endif

fuzz_include = [private_include, include_directories('..')]
foreach side : ['client', 'room']
  executable('fuzz_' + side, 'fuzz_@0@.c'.format(side), 'script.c', wire_game_sources,
    include_directories: fuzz_include,
    dependencies: predict_static_dep,
    link_args: '-fsanitize=fuzzer')
endforeach

executable('fuzz_record', 'fuzz_record.c', courier_sources,
  include_directories: fuzz_include,
  dependencies: predict_static_dep,
  link_args: '-fsanitize=fuzzer')

executable('seeds', 'seeds.c', wire_rig_sources, courier_sources,
  include_directories: fuzz_include,
  dependencies: [predict_static_dep, predict_sim_dep, cmocka])
