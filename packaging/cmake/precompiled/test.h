// Precompiled for tests, without optimisation.
#pragma once

#include "packaging/cmake/precompiled/qt.h"

#include <QSignalSpy>
#include <QTemporaryDir>
#include <QTest>
