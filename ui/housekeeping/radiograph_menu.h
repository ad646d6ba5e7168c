#pragma once

class QMenu;

namespace pantomo {

struct ReviewParts;

/// The Review workspace's actions that correct, release, send or remove the open radiograph.
QMenu* createRadiographMenu(const ReviewParts& parts);

} // namespace pantomo
