# `make run` builds and runs the example. Without a GPU, name an architecture: `make ARCH=sm_90`.
ROOT := ../..
TUNED := $(ROOT)/out
NVCC ?= nvcc
ARCH := native

sum: main.cu $(ROOT)/templates/reduce.cuh $(TUNED)/tuned/reduce.h $(TUNED)/tuned/reduce.cuh
	$(NVCC) -std=c++17 -O2 -arch=$(ARCH) -I$(ROOT)/templates -I$(TUNED) $< -o $@

run: sum
	./sum

clean:
	rm -f sum

.PHONY: run clean
