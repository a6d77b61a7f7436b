#include <gmock/gmock.h>

#include "compile/prelude.hpp"
#include "support/scratch.hpp"

namespace autotune::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

class Includes : public ::testing::Test {
 protected:
  std::vector<std::string> read_first(std::string_view source, const std::string& macro_lines = "",
                                      Compiler compiler = Compiler::nvrtc) const {
    return leading_system_headers(folder_.write("kernel.cuh", source), {}, macro_lines, compiler);
  }

  Scratch folder_;
};

TEST_F(Includes, InCommentsDoNotCount) {
  EXPECT_THAT(read_first("// No #include is needed.\n// #include <cuda_a.h>\n/*\n#include <cuda_c.h>\n*/ # "
                         "/**/ include <cuda_b.h>\n"),
              ElementsAre("cuda_b.h"));
}

TEST_F(Includes, ComeFirstInTheirOrderThroughGuardedHeaders) {
  folder_.write("common/guarded.h",
                "\xEF\xBB\xBF#ifndef _GUARDED_H\r\n#define _GUARDED_H\r\n#include \"once.h\"\r\n#include "
                "<cuda_b.h>\r\n#endif\r\n");
  folder_.write("common/once.h",
                "#pragma once\n#define CUDA_CHECK(x) x\n#include \"cuda_z.h\"\n#include \"guarded.h\"\n");
  EXPECT_THAT(read_first("#if !defined(KERNEL)\n#define KERNEL 1\n#ifndef TILE\n#define TILE 4\n#endif\n"
                         "#include \"common/guarded.h\"\n#include <cuda_a.h>\n#include <cuda_b.h>\n#endif\n"),
              ElementsAre("cuda_z.h", "cuda_b.h", "cuda_a.h"));
}

TEST_F(Includes, UnderAConditionStayWhereTheyAre) {
  folder_.write("host.h", "#include <vector>\n");
  EXPECT_THAT(
      read_first(
          "#ifndef __CUDACC_RTC__\n#include <map>\n#include \"host.h\"\n#endif\n#include <cuda_a.h>\n"),
      ElementsAre("cuda_a.h"));
  EXPECT_THAT(read_first("#ifndef TILE\n#define TILE 4\n#include <cuda_a.h>\n#endif\n", "#define TILE 8\n"),
              IsEmpty());
  for (const char* no_guard :
       {"#if !defined(A) && !defined(__CUDACC_RTC__)\n#define A\n#include <cuda_a.h>\n#endif\n",
        "#ifndef A\n#define A\n#else\n#include <cuda_a.h>\n#endif\n",
        "#ifndef A\n#define A\n#endif\n#if B\n#include <cuda_a.h>\n#endif\n"}) {
    EXPECT_THAT(read_first(no_guard), IsEmpty()) << no_guard;
  }
}

TEST_F(Includes, BehindAFenceAgainstNvrtcComeFirstForNvcc) {
  const std::string source =
      "#ifdef __CUDACC_RTC__\n#include <cuda_a.h>\n#else\n#include <cuda_b.h>\n#endif\n"
      "#ifdef __CUDACC_RTC__\n#elif X\n#include <cuda_c.h>\n#endif\n#include <cuda_d.h>\n";
  EXPECT_THAT(read_first(source, "", Compiler::nvrtc), ElementsAre("cuda_a.h", "cuda_d.h"));
  EXPECT_THAT(read_first(source, "", Compiler::nvcc), ElementsAre("cuda_b.h", "cuda_d.h"));
}

TEST_F(Includes, OfOtherLibrariesStayWhereTheyAre) {
  EXPECT_THAT(read_first("#define WIDE\n#include <vector>\n#include <Eigen/Core>\n#include "
                         "\"tuned/k.cuh\"\n#include <cub/cub.cuh>\n"),
              ElementsAre("vector", "cub/cub.cuh"));
  const fs::path library = folder_.write("library/cuda_utils.h", "").parent_path();
  EXPECT_THAT(
      leading_system_headers(
          folder_.write("k.cu", "#include <vector>\n#include <cuda_utils.h>\n#include <cub/cub.cuh>\n"),
          parse_options({"-isystem", library}), "", Compiler::nvcc),
      ElementsAre("vector"));
}

TEST(Directives, KeepTheirLineNumbers) {
  const std::vector<Directive> directives =
      directives_in("/* a\r\n b */\r\n#define A \\\r\n 1 // c \\\n d\n#undef A\n");
  ASSERT_EQ(directives.size(), 2);
  EXPECT_EQ(directives[0].line, 3);
  EXPECT_EQ(directives[1].line, 6);
}

TEST_F(Includes, StayBehindAMacroThatMaySteerThem) {
  folder_.write("settings.h", "#define CUB_NS_QUALIFIER ::cub\n");
  folder_.write("default.h", "#pragma once\n#ifndef CUDA_NO_HALF\n#define CUDA_NO_HALF\n#endif\n");
  for (const std::string setting : {"#include \"default.h\"", "#define _CG_ABI_EXPERIMENTAL", "#undef NDEBUG",
                                    "#include NAME", "#if A\n#include \"settings.h\"\n#endif"}) {
    EXPECT_THAT(read_first("#include <cuda_a.h>\n" + setting + "\n#include <cuda_b.h>\n"),
                ElementsAre("cuda_a.h"))
        << setting;
  }
  EXPECT_THAT(read_first("#include <cuda_a.h>\n", "#define __CUDA_NO_HALF_OPERATORS__ 1\n"), IsEmpty());
}

TEST_F(Includes, AreFoundAfterStringsThatLookLikeOtherThings) {
  EXPECT_THAT(
      read_first("f(COLOR\"%d\", 1);\n/*\n#include <cuda_a.h>\n*/ g(u8R\"(/*)\");\n#include <cuda_b.h>\n"),
      ElementsAre("cuda_b.h"));
}

}  // namespace
}  // namespace autotune::testing
