/* The part of PyTorch's C++ API that extensions use. Every torch, ATen and c10 header leads here. */
#pragma once
#pragma clang system_header
#include <algorithm>
#include <array>
#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <iostream>
#include <limits>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include "../launchlint_intrinsics.h"

namespace c10 { namespace cuda {} }
namespace at { using namespace c10; namespace cuda { using namespace c10::cuda; } namespace native {} }
namespace torch { using namespace at; }

#include "macros.h"
#include "scalars.h"
#include "options.h"
#include "shape.h"
#include "accessors.h"
#include "tensor.h"
#include "views.h"
#include "functions.h"
#include "cuda.h"
#include "library.h"
