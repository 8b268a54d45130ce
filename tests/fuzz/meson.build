if not get_option('fuzz')
  subdir_done()
endif

fuzz_include = [private_include, include_directories('..')]
fuzz_host = files('host.c', '../soak/audit.c')
fuzz_match = files('match.c', 'reach.c')
fuzzers = {
  'client': ['script.c', fuzz_host, fuzz_match, wire_game_sources],
  'room': ['script.c', fuzz_match, wire_game_sources],
  'plain_client': ['game.c', 'reach.c', 'server.c', 'stages.c', fuzz_host],
  'plain_room': ['game.c', 'players.c', 'reach.c'],
  'record': [courier_sources, reseal_sources],
  'h3': [],
  'quic': [],
}
foreach name, sources : fuzzers
  executable('fuzz_' + name, 'fuzz_@0@.c'.format(name), 'tape.c', 'target.c', sources,
    include_directories: fuzz_include,
    dependencies: [predict_static_dep, predict_quic_dep, quic_needs],
    link_args: '-fsanitize=fuzzer')
endforeach

executable('seeds', 'seeds.c', 'target.c', fuzz_match, wire_rig_sources, courier_sources,
  include_directories: fuzz_include,
  dependencies: [predict_static_dep, support_dep, cmocka])
