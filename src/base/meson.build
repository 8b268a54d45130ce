core_sources += files('error.c', 'memory.c', 'text.c', 'tick.c')
