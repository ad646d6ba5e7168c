#pragma once

namespace pantomo {

/// Makes the C library reuse freed image and tensor buffers. By default each is mapped afresh and faulted in page by
/// page, which costs a fifth of an analysis and a third of an import.
void configureAllocator();

/// Calls configureAllocator() in a process that parallelises over radiographs itself. Idle OpenMP threads spin for
/// 200 ms by default, which takes cores from other threads and from the window, so this also turns off OpenCV's and
/// Qt's image threads in this process, and shortens the spin in its child processes. Call it before any thread starts.
void configureProcess();

} // namespace pantomo
