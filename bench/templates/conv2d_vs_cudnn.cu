// Times the tuned conv2d and cuDNN's fastest algorithm, and prints a JSON object for each filter.
// compute_bound.py builds and runs it.
#include <cudnn.h>

#include <optional>

#include "compute_problems.cuh"
#include "conv2d.cuh"
#include "timing.cuh"
#include "tuned/conv2d.cuh"

namespace {

constexpr int rounds = 8;
constexpr int image_size = 4096;
constexpr float tf32_tolerance = 5e-3f;  // cuDNN may use tensor cores, as it does under PyTorch

void check_cudnn(cudnnStatus_t status) {
  if (status != CUDNN_STATUS_SUCCESS) bench::fail(std::string("cuDNN: ") + cudnnGetErrorString(status));
}

/// Uses the algorithm that wins cuDNN's own trial of them all.
class CudnnConvolution {
 public:
  CudnnConvolution(int width, int height, int filter_width) {
    const int radius = filter_width / 2;
    check_cudnn(cudnnCreate(&handle_));
    check_cudnn(cudnnCreateTensorDescriptor(&image_));
    check_cudnn(cudnnSetTensor4dDescriptor(image_, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 1, 1, height, width));
    check_cudnn(cudnnCreateFilterDescriptor(&filter_));
    check_cudnn(cudnnSetFilter4dDescriptor(filter_, CUDNN_DATA_FLOAT, CUDNN_TENSOR_NCHW, 1, 1, filter_width,
                                           filter_width));
    check_cudnn(cudnnCreateConvolutionDescriptor(&convolution_));
    check_cudnn(cudnnSetConvolution2dDescriptor(convolution_, radius, radius, 1, 1, 1, 1,
                                                CUDNN_CROSS_CORRELATION, CUDNN_DATA_FLOAT));

    int found = 0;
    check_cudnn(cudnnFindConvolutionForwardAlgorithm(handle_, image_, filter_, convolution_, image_, 1,
                                                     &found, &fastest_));
    if (found == 0) bench::fail("cuDNN has no algorithm for this convolution");
    check_cudnn(fastest_.status);
    check_cudnn(cudnnSetConvolutionMathType(convolution_, fastest_.mathType));
    workspace_.emplace(fastest_.memory + 1);
  }
  ~CudnnConvolution() {
    cudnnDestroyConvolutionDescriptor(convolution_);
    cudnnDestroyFilterDescriptor(filter_);
    cudnnDestroyTensorDescriptor(image_);
    cudnnDestroy(handle_);
  }
  CudnnConvolution(const CudnnConvolution&) = delete;
  CudnnConvolution& operator=(const CudnnConvolution&) = delete;

  cudaError_t launch(const float* image, const float* filter, float* out, cudaStream_t stream) const {
    const float one = 1;
    const float zero = 0;
    check_cudnn(cudnnSetStream(handle_, stream));
    check_cudnn(cudnnConvolutionForward(handle_, &one, image_, image, filter_, filter, convolution_,
                                        fastest_.algo, workspace_->data(), fastest_.memory, &zero, image_,
                                        out));
    return cudaSuccess;
  }

 private:
  cudnnHandle_t handle_ = nullptr;
  cudnnTensorDescriptor_t image_ = nullptr;
  cudnnFilterDescriptor_t filter_ = nullptr;
  cudnnConvolutionDescriptor_t convolution_ = nullptr;
  cudnnConvolutionFwdAlgoPerf_t fastest_{};
  std::optional<bench::DeviceArray<char>> workspace_;
};

/// Neither side is charged for preparing its filter.
template <int filter_width, class SetFilter, class LaunchTuned>
void compare(bench::ColdTimer& timer, SetFilter set_filter, LaunchTuned launch_tuned) {
  const bench::ConvProblem<filter_width> p{image_size, image_size};
  bench::check(set_filter(p.filter.data(), p.width, p.height));
  const bench::Launch ours = [&](cudaStream_t stream) {
    return launch_tuned(p.image.data(), p.texture.object(), p.filter.data(), p.out.data(), p.width, p.height,
                        stream);
  };
  const CudnnConvolution cudnn(p.width, p.height, filter_width);
  const bench::Launch peer = [&](cudaStream_t stream) {
    return cudnn.launch(p.image.data(), p.filter.data(), p.out.data(), stream);
  };

  p.verify(ours, "the tuned conv2d");
  p.verify(peer, "cuDNN", tf32_tolerance);
  const std::vector<double> times = timer.race({ours, peer}, rounds);
  std::printf("{\"gpu\": \"%s\", \"case\": \"%dx%d\", \"tuned_us\": %.3f, \"peer_us\": %.3f}\n",
              bench::current_device().name, filter_width, filter_width, times[0], times[1]);
}

}  // namespace

int main() {
  namespace tuned_conv = tuned::conv2d;
  bench::ColdTimer timer;
  compare<3>(
      timer, [](auto... all) { return tuned_conv::f3::set_constant_filter(all...); },
      [](auto... all) { return tuned_conv::f3::launch(all...); });
  compare<7>(
      timer, [](auto... all) { return tuned_conv::f7::set_constant_filter(all...); },
      [](auto... all) { return tuned_conv::f7::launch(all...); });
  compare<15>(
      timer, [](auto... all) { return tuned_conv::f15::set_constant_filter(all...); },
      [](auto... all) { return tuned_conv::f15::launch(all...); });
}
