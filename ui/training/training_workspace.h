#pragma once

#include "ui/common/workspace.h"

namespace pantomo {

class AppContext;

/// Trains models on the project's own radiographs, compares them, and chooses the active ones.
class TrainingWorkspace : public Workspace {
    Q_OBJECT

public:
    explicit TrainingWorkspace(AppContext& context);

    QList<QMenu*> menus() override { return {menu_}; }
    bool isWorking() const override;

private:
    QMenu* menu_;
};

} // namespace pantomo
