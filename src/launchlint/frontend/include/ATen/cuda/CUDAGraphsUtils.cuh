#pragma once
#include "../../launchlint_torch/all.h"
