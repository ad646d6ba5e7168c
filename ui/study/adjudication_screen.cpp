#include "ui/study/adjudication_screen.h"

#include "core/base/qt/convert.h"
#include "ui/common/theme.h"
#include "ui/study/reading_view.h"

#include <QBoxLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QPushButton>
#include <algorithm>

namespace pantomo {

AdjudicationScreen::AdjudicationScreen(Adjudication adjudication, QWidget* parent)
    : QWidget(parent), adjudication_(std::move(adjudication)), position_(theme::label({}, theme::Role::Heading)),
      condition_(theme::label({}, theme::Role::Title)), details_(theme::label({})),
      problem_(theme::label({}, theme::Role::Notice)), view_(new ReadingView) {
    setObjectName("adjudicationScreen");
    setAccessibleName(tr("Adjudication"));
    setFocusPolicy(Qt::StrongFocus);
    view_->bindKeys(this);
    position_->setObjectName("caseLabel");
    details_->setObjectName("adjudicationDetails");
    const Brief& brief = adjudication_.getBrief();
    auto* header = new QHBoxLayout;
    header->setSpacing(14);
    header->addWidget(position_);
    QLabel* adjudicator = theme::label(toQt(brief.reader + " · " + brief.study), theme::Role::Muted);
    adjudicator->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    header->addWidget(adjudicator, 1);
    if (brief.synthetic)
        header->addWidget(theme::label(tr("Synthetic images"), theme::Role::Notice));
    header->addWidget(makeButton("leaveReading", tr("Leave (Esc)"), Qt::Key_Escape));

    auto* side = new QVBoxLayout;
    side->setSpacing(8);
    for (QLabel* label : {condition_, details_, problem_}) {
        label->setWordWrap(true);
        label->setFixedWidth(320);
        side->addWidget(label);
    }
    decisionButtons_ = {makeButton("adjudicatePresent", tr("Present (P)"), Qt::Key_P),
                        makeButton("adjudicateAbsent", tr("Absent (A)"), Qt::Key_A),
                        makeButton("adjudicateUndecided", tr("Leave undecided (U)"), Qt::Key_U)};
    if (brief.view.wholeImage || brief.caseUnit == CaseUnit::Radiograph)
        decisionButtons_ << makeButton("wholeImage", tr("Whole image (/)"), Qt::Key_Slash);
    for (QPushButton* button : decisionButtons_)
        side->addWidget(button);
    side->addStretch();
    auto* navigation = new QHBoxLayout;
    navigation->addWidget(makeButton("back", tr("Back (Backspace)"), Qt::Key_Backspace));
    navigation->addWidget(makeButton("next", tr("Next (Enter)"), Qt::Key_Return));
    side->addLayout(navigation);

    auto* columns = new QHBoxLayout;
    columns->setSpacing(10);
    columns->addWidget(view_, 1);
    columns->addLayout(side);
    QLabel* help = theme::label(CropView::keyHelp(), theme::Role::Muted);
    help->setWordWrap(true);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(header);
    layout->addLayout(columns, 1);
    layout->addWidget(help);
    const std::vector<AdjudicationTask>& tasks = adjudication_.getTasks();
    showTask(std::ranges::find_if_not(tasks, isDecided, &AdjudicationTask::decision) - tasks.begin());
}

QPushButton* AdjudicationScreen::makeButton(const char* name, const QString& text, int key) {
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    button->setFocusPolicy(Qt::NoFocus);
    connect(button, &QPushButton::clicked, this, [this, key] { handleKey(key); });
    return button;
}

void AdjudicationScreen::showTask(std::size_t index, bool showsWholeImage) {
    const std::vector<AdjudicationTask>& tasks = adjudication_.getTasks();
    index_ = std::min(index, tasks.size());
    showsWholeImage_ = showsWholeImage;
    const bool isOpen = index_ < tasks.size();
    problem_->hide();
    view_->setCrop({});
    for (QPushButton* button : decisionButtons_)
        button->setEnabled(isOpen);
    if (!isOpen) {
        position_->setText(tr("Finished"));
        condition_->clear();
        details_->clear();
        view_->setPlaceholder(tr("Ties decided: %1 of %2.\nPress Esc to leave.")
                                  .arg(std::ranges::count_if(tasks, isDecided, &AdjudicationTask::decision))
                                  .arg(tasks.size()));
        return;
    }
    const AdjudicationTask& task = tasks[index_];
    const StudyCondition& condition = adjudication_.getBrief().conditions[task.condition];
    const QString position = tr("Tie %1 of %2").arg(index_ + 1).arg(tasks.size());
    position_->setText(task.tooth != 0 ? tr("%1 · tooth %2").arg(position).arg(task.tooth) : position);
    condition_->setText(toQt(condition.name));
    QStringList paragraphs = {
        toQt(condition.definition),
        tr("Experts' votes: %1 present, %2 absent.").arg(task.presentVotes).arg(task.absentVotes)};
    if (isDecided(task.decision))
        paragraphs << (task.decision == Answer::Present ? tr("Decided: present.") : tr("Decided: absent."));
    details_->setText(paragraphs.join("\n\n").trimmed());
    view_->setPlaceholder(tr("This study has no images."));
    try {
        if (const Crop image = showsWholeImage ? adjudication_.getWholeImage(index_) : Crop(); !image.png.empty())
            view_->setWholeImage(image);
        else
            view_->setCrop(adjudication_.getCrop(index_));
    } catch (const std::exception& error) {
        view_->setPlaceholder(toQt(error.what()));
    }
}

void AdjudicationScreen::recordDecision(Answer decision) {
    if (index_ >= adjudication_.getTasks().size())
        return;
    try {
        if (adjudication_.getTasks()[index_].decision != decision)
            adjudication_.decide(index_, decision);
    } catch (const std::exception& error) {
        problem_->setText(tr("This answer was not saved: %1").arg(toQt(error.what())));
        problem_->show();
        return;
    }
    emit decided();
    showTask(index_ + 1);
}

bool AdjudicationScreen::handleKey(int key) {
    if (key == Qt::Key_P || key == Qt::Key_A)
        recordDecision(toAnswer(key == Qt::Key_P));
    else if (key == Qt::Key_U)
        recordDecision(Answer::None);
    else if (key == Qt::Key_Return || key == Qt::Key_Enter)
        showTask(index_ + 1);
    else if (key == Qt::Key_Backspace)
        showTask(index_ > 0 ? index_ - 1 : 0);
    else if (key == Qt::Key_Slash)
        showTask(index_, !showsWholeImage_);
    else if (key == Qt::Key_Escape)
        emit leaveRequested();
    else
        return false;
    return true;
}

void AdjudicationScreen::keyPressEvent(QKeyEvent* event) {
    if (event->isAutoRepeat() || event->modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier) ||
        !handleKey(event->key()))
        event->ignore();
}

} // namespace pantomo
