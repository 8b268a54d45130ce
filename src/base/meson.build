core_sources += files('error.c', 'map.c', 'memory.c', 'siphash.c', 'sort.c', 'text.c', 'tick.c')
