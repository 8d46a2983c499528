target_sources(headway PRIVATE
  admission.c budget.c content.c entry.c eviction.c load.c loaders.c priority.c requests.c review.c staging.c table.c
  types.c wants.c)
