autotune_test(worker autotune_worker)
