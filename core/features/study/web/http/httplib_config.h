#pragma once

// Include this instead of httplib.h, whose inline definitions must have the same settings in every source file.
#define CPPHTTPLIB_OPENSSL_SUPPORT
#define CPPHTTPLIB_LISTEN_BACKLOG 1024 // a class connects at the same moment; the default is 5
#define CPPHTTPLIB_KEEPALIVE_TIMEOUT_CHECK_INTERVAL_USECOND 200000

#include <httplib.h>
