target_sources(headway PRIVATE
  admission.c budget.c cache.c content.c entry.c load.c loaders.c needs.c priority.c requests.c
  results.c review.c settling.c staging.c table.c types.c wants.c)
