// Precompiled for targets that use LibTorch. Its headers conflict with the `slots` macro of Qt.
#pragma once

#include "packaging/cmake/precompiled/standard.h"

#include <ATen/Parallel.h>
#include <torch/nn/init.h>
#include <torch/nn/module.h>
#include <torch/nn/modules/batchnorm.h>
#include <torch/nn/modules/conv.h>
#include <torch/nn/modules/linear.h>
#include <torch/types.h>
