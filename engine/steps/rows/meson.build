engine_sources += files('check.c', 'comment.c', 'deal.c', 'filter.c', 'limit.c', 'route.c')
step_types += ['filter', 'route', 'limit', 'check', 'comment']
