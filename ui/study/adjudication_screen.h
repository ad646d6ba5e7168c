#pragma once

#include "core/features/study/adjudication.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace pantomo {

class ReadingView;

/// The blinded screen on which ties are decided. It knows only its Adjudication.
class AdjudicationScreen : public QWidget {
    Q_OBJECT

public:
    explicit AdjudicationScreen(Adjudication adjudication, QWidget* parent = nullptr);

signals:
    void decided();
    void leaveRequested();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    QPushButton* makeButton(const char* name, const QString& text, int key);
    bool handleKey(int key);
    void showTask(std::size_t index, bool showsWholeImage = false);
    void recordDecision(Answer decision);

    Adjudication adjudication_;
    std::size_t index_ = 0;
    bool showsWholeImage_ = false;
    QLabel* position_;
    QLabel* condition_;
    QLabel* details_;
    QLabel* problem_;
    ReadingView* view_;
    QList<QPushButton*> decisionButtons_;
};

} // namespace pantomo
