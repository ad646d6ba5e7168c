#pragma once

#include "core/features/caries/summary.h"
#include "core/formats/documents/chart.h"
#include "core/formats/documents/table.h"

#include <QTabWidget>

class QComboBox;

namespace pantomo {

class ChartView;
class ResultTableView;

/// The tables and charts of a caries run.
class CariesPages : public QTabWidget {
    Q_OBJECT

public:
    explicit CariesPages(QWidget* parent = nullptr);

    void setSummary(const caries::Summary& summary);

signals:
    void saveRequested(const pantomo::Chart& chart);
    void toothRequested(qint64 radiograph, int tooth);

private:
    using MakeTable = ResultTable (*)(const caries::Summary&);
    ResultTableView* table(const char* name, MakeTable make);
    ChartView* chart(const char* name);
    void addPage(const QString& title, std::initializer_list<std::initializer_list<QWidget*>> rows);

    std::vector<std::pair<ResultTableView*, MakeTable>> tables_;
    std::vector<Chart> curves_;
    std::vector<caries::TestedTooth> mistakes_;
    ChartView* fusion_;
    ChartView* roc_;
    QComboBox* curve_;
};

} // namespace pantomo
