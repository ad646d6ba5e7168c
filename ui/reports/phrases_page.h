#pragma once

#include "core/features/reports/phrases.h"

#include <QWidget>

class QLineEdit;
class QMenu;
class QSpinBox;
class QTreeWidget;

namespace pantomo {

class PhraseChart;
class ReportsModel;

/// The frequent phrases as a chart and a list, where the user merges them and says which are conditions.
class PhrasesPage : public QWidget {
    Q_OBJECT

public:
    explicit PhrasesPage(ReportsModel& model);

private:
    QWidget* makeList();
    QLayout* makeButtons();
    void showGroups();
    void fillMarkMenu(QMenu* menu);
    std::vector<PhraseCount> selectedPhrases() const;
    std::vector<std::string> selectedKeys() const;
    void markAs(const std::string& condition);
    void merge();
    void promote();

    ReportsModel& model_;
    std::vector<reports::PhraseGroup> groups_;
    PhraseChart* chart_;
    QSpinBox* threshold_;
    QLineEdit* filter_;
    QTreeWidget* tree_;
};

} // namespace pantomo
