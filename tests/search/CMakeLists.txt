autotune_test(search autotune_search)
