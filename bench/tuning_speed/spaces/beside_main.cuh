// The reduction of small.yaml, in a file that NVRTC cannot compile.
#include <iostream>
#include <vector>

#include "../../../templates/reduce.cuh"

int main() { std::cout << std::vector<float>(3).size() << '\n'; }
