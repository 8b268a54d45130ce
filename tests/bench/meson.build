if meson.is_cross_build() or not is_variable('bots_program')
  subdir_done()
endif

bench_sources = files('allocation_bench.c', 'bench.c', 'delay_bench.c', 'memo_bench.c',
  'tick_bench.c', 'width_bench.c', 'workload.c')
bench_sources += files('frames/floor.c', 'frames/frame_bench.c', 'frames/picture.c',
  'frames/snowfight.c', 'frames/tape.c', 'frames/whim.c', 'frames/witness.c')
bench_args = ['-D_GNU_SOURCE', '-DBOTS_PROGRAM="@0@"'.format(bots_program.full_path())]
bench_needs = [predict_static_dep, predict_sim_dep, dependency('popt'), dependency('libcjson')]

bench_sources += files('message_bench.c', 'wire_bench.c', '../support/tap.c') + venue_sources
bench_args += '-DWITH_WIRE'
bench_needs += declare_dependency(include_directories: [private_include, include_directories('..')])

if physics_dep.found()
  bench_sources += files('physics_bench.c')
  bench_args += '-DWITH_PHYSICS'
  bench_needs += physics_dep
endif

executable('bench', bench_sources,
  c_args: bench_args,
  link_args: ['-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc'],
  link_depends: bots_program,
  dependencies: bench_needs)
