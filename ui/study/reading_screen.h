#pragma once

#include "core/features/study/reading.h"

#include <QElapsedTimer>
#include <QWidget>

class QLabel;
class QProgressBar;
class QPushButton;

namespace pantomo {

class AnswerPanel;
class ReadingView;

/// The blinded labelling mode. It knows only its Reading. The next case shows once the answer is on disk.
class ReadingScreen : public QWidget {
    Q_OBJECT

public:
    /// `farewell` tells the reader what to do once every case is answered.
    ReadingScreen(std::unique_ptr<Reading> reading, QString farewell, QWidget* parent = nullptr);
    ~ReadingScreen() override;

    const Reading& reading() const { return *reading_; }
    /// The selected task, or the number of tasks once the reader is through.
    std::size_t position() const { return position_; }

signals:
    void answered();
    void leaveRequested();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    QLayout* makeHeader();
    QLayout* makeControls();
    QPushButton* makeButton(const char* name, const QString& text, const std::function<void()>& action);
    void describeShortcuts();
    QString getInstruction() const;
    QString getFarewell() const;
    void showTask(std::size_t position);
    void showImage();
    void selectTooth(std::size_t position);
    void showTeeth();
    bool isWholeRadiograph() const { return reading_->brief().caseUnit == CaseUnit::Radiograph; }
    bool saveScreen();
    void showProgress();
    void confirm();
    bool showFeedback();
    void goBack();
    void say(const QString& text, bool notable = false);

    std::unique_ptr<Reading> reading_;
    QString farewell_;
    std::size_t position_ = 0;
    std::size_t firstPosition_ = 0;       ///< of the current screen
    std::vector<TaskAnswer> drafts_;      ///< one for each task of the screen
    std::vector<TaskAnswer> savedDrafts_; ///< what the panel makes of the stored answers
    bool showsWholeImage_ = false;
    bool showsFeedback_ = false;
    QElapsedTimer shown_;
    QLabel* caseLabel_;
    QLabel* timeLeft_;
    QProgressBar* progress_;
    ReadingView* crop_;
    AnswerPanel* answers_;
    QLabel* message_;
    QPushButton* back_ = nullptr;
    QPushButton* confirm_ = nullptr;
};

} // namespace pantomo
