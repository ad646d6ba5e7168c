#include "ui/study/answer_panel.h"

#include "core/base/qt/convert.h"
#include "ui/common/keyboard.h"
#include "ui/common/theme.h"
#include "ui/study/rating_strip.h"

#include <QBoxLayout>
#include <QEvent>
#include <QPainter>
#include <QPushButton>

namespace pantomo {
namespace {

constexpr int aidChipWidth = 56;
constexpr int confidenceCellWidth = 22;

/// A row with its key on a cap. Being chosen shows as a tick as well as a colour.
class Choice : public QPushButton {
public:
    Choice(QString key, QString label) : key_(std::move(key)), label_(std::move(label)) {
        setCheckable(true);
        setFocusPolicy(Qt::NoFocus);
        setAccessibleName(AnswerPanel::tr("%1, key %2").arg(label_, key_));
        setFixedHeight(fontMetrics().height() + 14);
    }

    void setAid(const AidOutput& aid) {
        isAidPositive_ = aid.answer == Answer::Present;
        aidText_.clear();
        const QString percentage = aid.probability >= 0 ? QString("%1%").arg(qRound(100 * aid.probability)) : QString();
        if (isAidPositive_)
            aidText_ = "+ " + percentage;
        else if (aid.answer == Answer::Absent)
            aidText_ = percentage.isEmpty() ? QString("−") : percentage;
        setAccessibleDescription(aidText_);
        update();
    }

    bool pointed = false;

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setOpacity(isEnabled() || isChecked() ? 1 : 0.5);
        painter.setPen(pointed ? theme::muted : theme::panel);
        painter.setBrush(isChecked() ? theme::accent : theme::panel);
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);
        const QRect cap(4, 4, height() - 8, height() - 8);
        painter.setPen(theme::border);
        painter.setBrush(theme::raised);
        painter.drawRoundedRect(cap, 4, 4);
        painter.setPen(theme::text);
        painter.drawText(cap, Qt::AlignCenter, key_);
        QRect rest = rect().adjusted(height() + 4, 0, -8, 0);
        if (!aidText_.isEmpty()) {
            const QRect chip(width() - aidChipWidth - 4, 4, aidChipWidth, height() - 8);
            painter.setPen(theme::border);
            painter.setBrush(isAidPositive_ ? theme::warningOnCanvas : theme::raised);
            painter.drawRoundedRect(chip, 4, 4);
            painter.setPen(isAidPositive_ ? theme::canvas : theme::muted);
            painter.drawText(chip, Qt::AlignCenter, aidText_.trimmed());
            rest.setRight(chip.left() - 6);
        }
        painter.setPen(isChecked() ? theme::onAccent : theme::text);
        painter.drawText(rest, Qt::AlignVCenter, fontMetrics().elidedText(label_, Qt::ElideRight, rest.width() - 14));
        if (isChecked())
            painter.drawText(rest, Qt::AlignVCenter | Qt::AlignRight, "✓");
    }

private:
    QString key_;
    QString label_;
    QString aidText_;
    bool isAidPositive_ = false;
};

} // namespace

AnswerPanel::AnswerPanel(const Brief& brief, QWidget* parent)
    : QWidget(parent), preferredWidth_(300 + confidenceCellWidth * brief.confidenceLevels +
                                       (brief.aidModel.empty() ? 0 : aidChipWidth)) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(3);
    for (const StudyCondition& condition : brief.conditions)
        addCondition(condition, brief.confidenceLevels);
    layout->addSpacing(8);
    layout->addWidget(none_ = makeChoice("N", tr("None of these"), "none"));
    layout->addWidget(cannotAssess_ = makeChoice("X", tr("Cannot assess"), "cannotAssess"));
    layout->addStretch();
}

QPushButton* AnswerPanel::makeChoice(const QString& key, const QString& text, const QString& name) {
    auto* button = new Choice(key, text);
    button->setObjectName(name);
    describeKeys(button, {{key, QString(text).replace('&', "&&")}});
    button->installEventFilter(this);
    if (!key.isEmpty())
        byKey_[key.front().unicode()] = button;
    connect(button, &QPushButton::clicked, this, [this, button] {
        clearRatings(conditions_.indexOf(button));
        applyChoice(button);
    });
    return button;
}

void AnswerPanel::addCondition(const StudyCondition& condition, int confidenceLevels) {
    const QString name = toQt(condition.name);
    QPushButton* button = conditions_.emplaceBack(makeChoice(toQt(condition.key), name, toQt(condition.id)));
    auto* row = new QGridLayout;
    row->setSpacing(3);
    row->addWidget(button, 0, 0);
    static_cast<QBoxLayout*>(layout())->addLayout(row);
    QStringList labels;
    for (int level = 1; level <= confidenceLevels; ++level)
        labels << QString::number(level);
    RatingStrip* confidence =
        confidences_.emplaceBack(labels.isEmpty() ? nullptr : new RatingStrip(labels, tr("Confidence: %1").arg(name)));
    if (confidence != nullptr) {
        confidence->setObjectName(toQt(condition.id + "Confidence"));
        confidence->setFixedWidth(confidenceCellWidth * confidenceLevels);
        row->addWidget(confidence, 0, 1);
        connect(confidence, &RatingStrip::valueChosen, this, &AnswerPanel::changed);
    }
    labels.clear();
    for (const std::string& grade : condition.grades)
        labels << toQt(grade);
    RatingStrip* grade =
        grades_.emplaceBack(labels.isEmpty() ? nullptr : new RatingStrip(labels, tr("Grade: %1").arg(name)));
    if (grade != nullptr) {
        grade->setObjectName(toQt(condition.id + "Grade"));
        row->addWidget(grade, 1, 0);
        connect(grade, &RatingStrip::valueChosen, this, [this, button, confidence] {
            if (!button->isChecked() && confidence != nullptr)
                confidence->setValue(0);
            button->setChecked(true);
            applyChoice(button);
        });
    }
}

// A rating belongs to the answer that it was given with, so changing the answer clears it.
void AnswerPanel::clearRatings(qsizetype condition) {
    for (RatingStrip* strip : {grades_.value(condition), confidences_.value(condition)})
        if (strip != nullptr)
            strip->setValue(0);
}

void AnswerPanel::applyChoice(QPushButton* button) {
    for (QPushButton* other :
         conditions_.contains(button) ? QList{none_, cannotAssess_} : conditions_ + QList{none_, cannotAssess_}) {
        if (other != button && other->isChecked()) {
            other->setChecked(false);
            clearRatings(conditions_.indexOf(other));
        }
    }
    pointAt(static_cast<int>(conditions_.indexOf(button)));
    emit changed();
}

TaskAnswer AnswerPanel::getAnswer() const {
    const auto getRating = [](const RatingStrip* strip) {
        return strip != nullptr && strip->getValue() > 0 ? strip->getValue() : -1;
    };
    const bool isChosen =
        none_->isChecked() || cannotAssess_->isChecked() || std::ranges::any_of(conditions_, &QPushButton::isChecked);
    TaskAnswer answer;
    for (qsizetype index = 0; index < conditions_.size(); ++index) {
        if (isChosen)
            answer.answers.push_back(cannotAssess_->isChecked() ? Answer::CannotAssess
                                                                : toAnswer(conditions_[index]->isChecked()));
        answer.grades.push_back(getRating(grades_[index]));
        answer.confidences.push_back(getRating(confidences_[index]));
    }
    return answer;
}

void AnswerPanel::setAnswer(const TaskAnswer& answer) {
    for (qsizetype index = 0; index < conditions_.size(); ++index) {
        conditions_[index]->setChecked(index < std::ssize(answer.answers) && answer.answers[index] == Answer::Present);
        clearRatings(index);
        if (grades_[index] != nullptr && index < std::ssize(answer.grades))
            grades_[index]->setValue(answer.grades[index]);
        if (confidences_[index] != nullptr && index < std::ssize(answer.confidences) && answer.confidences[index] >= 1)
            confidences_[index]->setValue(static_cast<int>(std::min(answer.confidences[index], 100.0)));
    }
    none_->setChecked(answer.answers == Answers(conditions_.size(), Answer::Absent));
    cannotAssess_->setChecked(answer.answers == Answers(conditions_.size(), Answer::CannotAssess));
}

void AnswerPanel::setAid(const std::vector<AidOutput>& aid) {
    for (qsizetype index = 0; index < conditions_.size(); ++index)
        static_cast<Choice*>(conditions_[index])->setAid(index < std::ssize(aid) ? aid[index] : AidOutput());
}

QWidget* AnswerPanel::getRow(int condition) const {
    return conditions_.at(condition);
}

bool AnswerPanel::press(int key) {
    const bool isGradeKey = key == Qt::Key_BracketLeft || key == Qt::Key_BracketRight;
    if (isGradeKey || key == Qt::Key_Comma || key == Qt::Key_Period) {
        RatingStrip* strip = (isGradeKey ? grades_ : confidences_).value(pointed_);
        if (strip != nullptr && isEnabled())
            strip->stepValue(key == Qt::Key_BracketLeft || key == Qt::Key_Comma ? -1 : 1);
        return strip != nullptr;
    }
    QPushButton* button = byKey_.value(key);
    if (button != nullptr)
        button->click();
    return button != nullptr;
}

void AnswerPanel::toggle(int condition) {
    conditions_.at(condition)->click();
}

void AnswerPanel::pointAt(int condition) {
    if (condition < 0 || condition >= conditions_.size() || condition == pointed_)
        return;
    for (const int index : {std::exchange(pointed_, condition), condition}) {
        if (index >= 0) {
            static_cast<Choice*>(conditions_[index])->pointed = index == condition;
            conditions_[index]->update();
        }
    }
    emit pointedAt(condition);
}

bool AnswerPanel::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::Enter)
        pointAt(static_cast<int>(conditions_.indexOf(watched)));
    return false;
}

} // namespace pantomo
