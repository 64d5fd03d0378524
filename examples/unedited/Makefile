# The same project for Make, with the one architecture that its author had.
libops.so: ops.o kernel.o
	nvcc -shared -gencode arch=compute_75,code=sm_75 $^ -o $@

ops.o: ops.cpp
	$(CXX) -O2 -march=native -fPIC -c $< -o $@

kernel.o: kernel.cu
	nvcc -gencode arch=compute_75,code=sm_75 -Xcompiler=-fPIC -c $< -o $@

clean:
	rm -f libops.so ops.o kernel.o

.PHONY: clean
