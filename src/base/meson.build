core_sources += files('error.c', 'memory.c', 'sort.c', 'text.c', 'tick.c')
