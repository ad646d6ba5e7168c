#pragma once

#include "core/features/study/sampling.h"

#include <QWidget>

class QTreeWidget;
class QTreeWidgetItem;

namespace pantomo {

class AppContext;
class CropView;

/// The project's radiographs and their teeth, beside the current tooth's crop as readers would see it.
class ToothPicker : public QWidget {
    Q_OBJECT

public:
    /// Single picks the current tooth, and Multiple the ticked ones.
    enum class Mode { Single, Multiple };

    ToothPicker(AppContext& context, Mode mode);

    std::vector<ToothPick> getPicks() const;

private:
    void listTeeth(QTreeWidgetItem* radiograph);
    void showCrop(const QTreeWidgetItem* item);

    AppContext& context_;
    Mode mode_;
    QTreeWidget* tree_;
    CropView* view_;
};

} // namespace pantomo
