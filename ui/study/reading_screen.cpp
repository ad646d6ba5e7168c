#include "ui/study/reading_screen.h"

#include "core/base/qt/convert.h"
#include "core/features/study/session.h"
#include "ui/common/keyboard.h"
#include "ui/common/shortcut_sheet.h"
#include "ui/common/theme.h"
#include "ui/study/answer_panel.h"
#include "ui/study/condition_guide.h"
#include "ui/study/reading_view.h"

#include <QAction>
#include <QBoxLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QScrollArea>

namespace pantomo {

ReadingScreen::ReadingScreen(std::unique_ptr<Reading> reading, QString farewell, QWidget* parent)
    : QWidget(parent), reading_(std::move(reading)), farewell_(std::move(farewell)),
      caseLabel_(theme::label({}, theme::Role::Heading)), timeLeft_(theme::label({}, theme::Role::Muted)),
      progress_(new QProgressBar), crop_(new ReadingView), answers_(new AnswerPanel(reading_->brief())),
      message_(theme::label({})) {
    setObjectName("readingScreen");
    setAccessibleName(tr("Reading"));
    setFocusPolicy(Qt::StrongFocus);
    crop_->bindKeys(this);
    addAction(ShortcutSheet::makeAction(this));
    describeShortcuts();
    auto* columns = new QHBoxLayout;
    columns->setSpacing(10);
    columns->addWidget(crop_, 1);
    columns->addLayout(makeControls());
    if (reading_->brief().view.guide) {
        auto* guide = new ConditionGuide;
        columns->addWidget(guide);
        connect(answers_, &AnswerPanel::pointedAt, guide,
                [this, guide](int condition) { guide->showCondition(reading_->brief().conditions[condition]); });
    }
    QLabel* help = theme::label(tr("%1 · F1 all keys").arg(CropView::keyHelp()), theme::Role::Muted);
    help->setWordWrap(true);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(makeHeader());
    if (const std::string& instruction = reading_->brief().instruction; !instruction.empty()) {
        QLabel* notice = theme::label(toQt(instruction), theme::Role::Notice);
        notice->setWordWrap(true);
        layout->addWidget(notice);
    }
    layout->addLayout(columns, 1);
    layout->addWidget(help);
    connect(answers_, &AnswerPanel::changed, this, [this] {
        drafts_.at(position_ - firstPosition_) = answers_->getAnswer();
        showTeeth();
    });
    connect(crop_, &ReadingView::toothClicked, this, [this](int index) { selectTooth(firstPosition_ + index); });
    for (const QAction* action : actions())
        if (action->shortcut() == QKeySequence(Qt::Key_M))
            connect(action, &QAction::triggered, crop_, &ReadingView::toggleBoxes);
    answers_->pointAt(0);
    showTask(reading_->resumePosition());
}

ReadingScreen::~ReadingScreen() = default;

QPushButton* ReadingScreen::makeButton(const char* name, const QString& text, const std::function<void()>& action) {
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    button->setFocusPolicy(Qt::NoFocus); // each has a key, and the keys must keep coming here
    connect(button, &QPushButton::clicked, this, action);
    return button;
}

QLayout* ReadingScreen::makeHeader() {
    const Brief& brief = reading_->brief();
    caseLabel_->setObjectName("caseLabel");
    timeLeft_->setObjectName("timeLeft");
    progress_->setAccessibleName(tr("Cases answered"));
    progress_->setTextVisible(false);
    progress_->setFixedSize(200, 8);
    progress_->setStyleSheet(
        QString("QProgressBar { border: none; background: %1; } QProgressBar::chunk { background: %2; }")
            .arg(theme::raised.name(), theme::accent.name()));
    QStringList parts = {toQt(brief.reader), toQt(brief.study)};
    if (brief.sessionCount > 1)
        parts << tr("Session %1 of %2").arg(brief.session + 1).arg(brief.sessionCount);
    QLabel* who = theme::label(parts.join(" · "), theme::Role::Muted);
    who->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* header = new QHBoxLayout;
    header->setSpacing(14);
    header->addWidget(caseLabel_);
    header->addWidget(who, 1);
    if (brief.synthetic)
        header->addWidget(theme::label(tr("Synthetic images"), theme::Role::Notice));
    header->addWidget(timeLeft_);
    header->addWidget(progress_);
    if (brief.view.wholeImage && !isWholeRadiograph())
        header->addWidget(makeButton("wholeImage", tr("Whole image (/)"), [this] {
            showsWholeImage_ = !showsWholeImage_;
            showImage();
        }));
    header->addWidget(makeButton("leaveReading", tr("Leave (Esc)"), [this] { emit leaveRequested(); }));
    return header;
}

QLayout* ReadingScreen::makeControls() {
    const int width = answers_->getPreferredWidth();
    auto* scroll = new QScrollArea;
    scroll->setWidget(answers_);
    scroll->setWidgetResizable(true);
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setFocusPolicy(Qt::NoFocus);
    scroll->setFixedWidth(width);
    connect(answers_, &AnswerPanel::pointedAt, scroll,
            [this, scroll](int condition) { scroll->ensureWidgetVisible(answers_->getRow(condition), 0, 0); });
    message_->setObjectName("readingMessage");
    message_->setWordWrap(true);
    message_->setFixedWidth(width);
    back_ = makeButton("back", tr("Back (Backspace)"), [this] { goBack(); });
    confirm_ = makeButton("confirm", tr("Confirm (Enter)"), [this] { confirm(); });
    theme::setRole(confirm_, theme::Role::Primary);
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(back_);
    buttons->addWidget(confirm_);
    auto* column = new QVBoxLayout;
    if (const std::string& model = reading_->brief().aidModel; !model.empty()) {
        QLabel* aid = theme::label(tr("Beside each condition: the call of %1.").arg(toQt(model)), theme::Role::Muted);
        aid->setObjectName("aidLegend");
        aid->setWordWrap(true);
        aid->setFixedWidth(width);
        column->addWidget(aid);
    }
    column->addWidget(scroll, 1);
    column->addWidget(message_);
    column->addLayout(buttons);
    return column;
}

void ReadingScreen::say(const QString& text, bool notable) {
    message_->setText(text);
    if (const auto role = notable ? theme::Role::Notice : theme::Role::Muted;
        message_->property("role") != static_cast<int>(role))
        theme::setRole(message_, role);
}

void ReadingScreen::describeShortcuts() {
    const auto name = [](Qt::Key key) { return QKeySequence(key).toString(QKeySequence::NativeText); };
    const Brief& brief = reading_->brief();
    QList<std::pair<QString, QString>> keys = {{name(Qt::Key_Enter), tr("Confirm, and go to the next case")},
                                               {name(Qt::Key_Backspace), tr("Go back one case")},
                                               {name(Qt::Key_Escape), tr("Leave the reading mode")},
                                               {"↑ ↓", tr("Choose a condition")},
                                               {name(Qt::Key_Space), tr("Mark or unmark the chosen condition")}};
    if (std::ranges::any_of(brief.conditions, [](const Condition& condition) { return !condition.grades.empty(); }))
        keys.emplaceBack("[ ]", tr("Lower or raise the grade"));
    if (brief.confidenceLevels > 0)
        keys.emplaceBack(", .", tr("Lower or raise the confidence"));
    if (isWholeRadiograph())
        keys.emplaceBack(name(Qt::Key_PageUp) + ' ' + name(Qt::Key_PageDown), tr("Select the previous or next tooth"));
    else if (brief.view.wholeImage)
        keys.emplaceBack("/", tr("Switch between the crop and the whole image"));
    describeKeys(this, keys);
}

QString ReadingScreen::getInstruction() const {
    QString text = isWholeRadiograph() ? tr("Click a tooth and mark its findings. Unmarked teeth count as having none.")
                                       : tr("Mark everything that you see on or around the marked tooth.");
    if (isWholeRadiograph() && !reading_->brief().aidModel.empty())
        text += ' ' + tr("A yellow dot is on each tooth where the model has a finding.");
    if (const int levelCount = reading_->brief().confidenceLevels; levelCount > 0)
        text +=
            ' ' +
            tr("Confidence runs from 1, surely absent, to %1, surely present. An unrated absent finding counts as 1.")
                .arg(levelCount);
    return text;
}

QString ReadingScreen::getFarewell() const {
    const Brief& brief = reading_->brief();
    if (!brief.opensAt.empty())
        return tr("Session %1 opens on %2.\nPress Esc to leave.")
            .arg(brief.session + 1)
            .arg(toQt(formatUtcTime(brief.opensAt)));
    return brief.session + 1 < brief.sessionCount
               ? tr("Session %1 of %2 is complete. The next one follows the washout.")
                         .arg(brief.session + 1)
                         .arg(brief.sessionCount) +
                     '\n' + farewell_
               : farewell_;
}

void ReadingScreen::showTask(std::size_t position) {
    const std::vector<ReadingTask>& tasks = reading_->tasks();
    const bool open = position < tasks.size();
    const auto [first, end] = open ? reading_->getScreenRange(position) : std::pair(position, position);
    position_ = firstPosition_ = first;
    showsWholeImage_ = showsFeedback_ = false;
    drafts_.clear();
    for (std::size_t index = first; index < end; ++index) {
        answers_->setAnswer(tasks[index].getAnswer());
        drafts_.push_back(answers_->getAnswer());
    }
    savedDrafts_ = drafts_;
    answers_->setAnswer({});
    answers_->setAid({});
    answers_->setEnabled(open);
    confirm_->setEnabled(open);
    back_->setEnabled(first > 0);
    crop_->setPlaceholder(open ? QString() : getFarewell());
    say(open ? getInstruction() : QString());
    showImage();
    selectTooth(first);
    showTeeth();
    showProgress();
    shown_.start();
}

void ReadingScreen::showImage() {
    crop_->setCrop({});
    if (position_ >= reading_->tasks().size())
        return;
    try {
        if (isWholeRadiograph()) {
            crop_->setWholeImage({reading_->getWholeImage(position_).png, {}});
        } else if (showsWholeImage_) {
            crop_->setWholeImage(reading_->getWholeImage(position_));
        } else {
            const Crop crop = reading_->crop(position_);
            crop_->setCrop(crop);
            if (crop.target.empty())
                say(tr("Mark everything that you see on or around the middle tooth."));
        }
    } catch (const std::exception& error) {
        say(tr("%1. Answer \"Cannot assess\" to go on.").arg(toQt(error.what())), true);
    }
}

/// Does nothing for a position outside the current screen.
void ReadingScreen::selectTooth(std::size_t position) {
    if (position < firstPosition_ || position >= firstPosition_ + drafts_.size())
        return;
    position_ = position;
    answers_->setAnswer(drafts_[position - firstPosition_]);
    answers_->setAid(reading_->tasks()[position].aid);
    if (showsFeedback_ && !showFeedback())
        say(tr("Enter goes on."));
    showTeeth();
    showProgress();
}

void ReadingScreen::showTeeth() {
    if (!isWholeRadiograph())
        return;
    QList<ReadingView::ToothBox> teeth;
    for (std::size_t index = 0; index < drafts_.size(); ++index) {
        const Answers& answers = drafts_[index].answers;
        QString marks = std::ranges::contains(answers, Answer::CannotAssess) ? "?" : "";
        for (std::size_t condition = 0; condition < answers.size(); ++condition)
            if (const std::string& key = reading_->brief().conditions[condition].key;
                answers[condition] == Answer::Present)
                marks += key.empty() ? "•" : toQt(key);
        teeth.push_back({reading_->getTarget(firstPosition_ + index), marks,
                         std::ranges::contains(reading_->tasks()[firstPosition_ + index].aid, Answer::Present,
                                               &AidOutput::answer)});
    }
    crop_->setTeeth(std::move(teeth), static_cast<qsizetype>(position_ - firstPosition_));
}

void ReadingScreen::showProgress() {
    const std::vector<ReadingTask>& tasks = reading_->tasks();
    QString text = reading_->brief().opensAt.empty() ? tr("Finished") : tr("Washout");
    if (position_ < tasks.size()) {
        const ReadingTask& task = tasks[position_];
        const std::size_t screenCount = tasks.back().screen + 1;
        const auto firstScored = std::ranges::find(tasks, false, &ReadingTask::practice);
        const std::size_t practiceCount = firstScored != tasks.end() ? firstScored->screen : screenCount;
        text = task.practice
                   ? tr("Practice %1 of %2").arg(task.screen + 1).arg(practiceCount)
                   : tr("Case %1 of %2").arg(task.screen + 1 - practiceCount).arg(screenCount - practiceCount);
        if (task.tooth != 0)
            text = tr("%1 · tooth %2").arg(text).arg(task.tooth);
    }
    caseLabel_->setText(text);
    const ReadingProgress progress = reading_->progress();
    progress_->setMaximum(std::max(1, static_cast<int>(progress.total)));
    progress_->setValue(static_cast<int>(progress.answered));
    timeLeft_->setText(progress.minutesLeft() > 0 ? tr("About %1 min left").arg(*progress.minutesLeft()) : QString());
}

/// Returns false after showing why the screen's answers were not saved.
bool ReadingScreen::saveScreen() {
    if (std::ranges::all_of(drafts_, [](const TaskAnswer& draft) { return draft.answers.empty(); })) {
        say(tr("Nothing is marked. Press N if none of these is present, or X if you cannot tell."), true);
        return false;
    }
    std::vector<TaskAnswer> answers;
    try {
        for (TaskAnswer draft : drafts_) {
            draft.answers.resize(reading_->brief().conditions.size(), Answer::Absent);
            answers.push_back(normalizeAnswer(reading_->brief(), std::move(draft)));
        }
        reading_->answerScreen(firstPosition_, answers,
                               static_cast<int>(std::clamp<qint64>(shown_.elapsed(), 1, INT_MAX)));
    } catch (const std::exception& error) {
        selectTooth(firstPosition_ + answers.size()); // the tooth whose rating is missing, if that is the cause
        say(tr("This answer was not saved: %1").arg(toQt(error.what())), true);
        return false;
    }
    savedDrafts_ = drafts_;
    emit answered();
    return true;
}

void ReadingScreen::confirm() {
    if (drafts_.empty())
        return;
    const auto screen = std::span(reading_->tasks()).subspan(firstPosition_, drafts_.size());
    // An imported answer may mix "cannot assess" with others, which the panel cannot show and must not overwrite.
    const bool isUnchanged = drafts_ == savedDrafts_ && std::ranges::all_of(screen, &ReadingTask::isAnswered);
    if (!isUnchanged) {
        if (!saveScreen())
            return;
        showsFeedback_ = showFeedback();
        if (showsFeedback_)
            return;
    }
    showTask(firstPosition_ + drafts_.size());
}

/// The next Enter finds the answer unchanged, and moves on.
bool ReadingScreen::showFeedback() {
    const Answers labels = reading_->feedback(position_);
    if (labels.empty())
        return false;
    const Answers& given = reading_->tasks()[position_].answers;
    QStringList present;
    QStringList extra;
    bool agrees = true;
    for (std::size_t index = 0; index < labels.size(); ++index) {
        const QString name = toQt(reading_->brief().conditions[index].name);
        agrees = agrees && (!isDecided(labels[index]) || labels[index] == given[index]);
        if (labels[index] == Answer::Present)
            present << name;
        else if (labels[index] == Answer::Absent && given[index] == Answer::Present)
            extra << name;
    }
    QStringList lines = {agrees ? tr("You agree with the labels.") : tr("You differ from the labels.")};
    lines << (present.isEmpty() ? tr("They show no finding.") : tr("They show: %1.").arg(present.join(", ")));
    if (!extra.isEmpty())
        lines << tr("They do not show: %1.").arg(extra.join(", "));
    say(lines.join(' ') + ' ' + tr("Enter goes on."), true);
    answers_->setEnabled(false);
    showProgress();
    return true;
}

void ReadingScreen::goBack() {
    if (firstPosition_ > 0)
        showTask(firstPosition_ - 1);
}

void ReadingScreen::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if (key == Qt::Key_Up || key == Qt::Key_Down)
        answers_->pointAt(answers_->pointed() + (key == Qt::Key_Up ? -1 : 1));
    else if (key == Qt::Key_PageUp || key == Qt::Key_PageDown)
        selectTooth(key == Qt::Key_PageUp ? position_ - 1 : position_ + 1);
    else if (event->isAutoRepeat() || event->modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier))
        event->ignore(); // a held key must not race through the cases
    else if (key == Qt::Key_Return || key == Qt::Key_Enter)
        confirm();
    else if (key == Qt::Key_Backspace)
        goBack();
    else if (key == Qt::Key_Escape)
        emit leaveRequested();
    else if (auto* button = key == Qt::Key_Slash ? findChild<QPushButton*>("wholeImage") : nullptr)
        button->click();
    else if (key == Qt::Key_Space)
        answers_->toggle(answers_->pointed());
    else if (!answers_->press(key))
        QWidget::keyPressEvent(event);
}

} // namespace pantomo
