#pragma once

#include <QWidget>

class QLabel;
class QStackedLayout;

namespace pantomo {

class ChartView;

/// The conditions paper's figure 8: how often each phrase occurs, with conditions in red and other phrases in blue.
class PhraseChart : public QWidget {
    Q_OBJECT

public:
    struct Bar {
        QString name;
        int count = 0;
        bool condition = false;
    };

    PhraseChart();

    /// From the top down. With no bars the chart shows `whyEmpty`.
    void setBars(const QList<Bar>& bars, const QString& whyEmpty);

signals:
    void barClicked(int index);

private:
    ChartView* view_;
    QLabel* empty_;
    QStackedLayout* layout_;
};

} // namespace pantomo
