#pragma once

#include "core/features/study/reading.h"

#include <QHash>
#include <QWidget>

class QPushButton;

namespace pantomo {

class RatingStrip;

/// The conditions with their keys, grades and confidence ratings, "none" and "cannot assess". Those last two exclude
/// every finding.
class AnswerPanel : public QWidget {
    Q_OBJECT

public:
    explicit AnswerPanel(const Brief& brief, QWidget* parent = nullptr);

    /// The width in pixels that the panel's rows need.
    int getPreferredWidth() const { return preferredWidth_; }
    /// Its answers are empty while nothing is chosen. A rating that is not given is negative.
    TaskAnswer getAnswer() const;
    void setAnswer(const TaskAnswer& answer);
    /// Shows a model's output beside each condition. An empty list shows none.
    void setAid(const std::vector<AidOutput>& aid);
    /// False if the key is not one of its own.
    bool press(int key);
    void toggle(int condition);
    /// Moves the pointer to another condition without choosing it.
    void pointAt(int condition);
    int pointed() const { return pointed_; }
    QWidget* getRow(int condition) const;

signals:
    void pointedAt(int condition);
    void changed();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QPushButton* makeChoice(const QString& key, const QString& text, const QString& name);
    void addCondition(const StudyCondition& condition, int confidenceLevels);
    void applyChoice(QPushButton* button);
    void clearRatings(qsizetype condition);

    QList<QPushButton*> conditions_;
    QList<RatingStrip*> grades_; ///< these two are null for a condition without that rating
    QList<RatingStrip*> confidences_;
    QPushButton* none_ = nullptr;
    QPushButton* cannotAssess_ = nullptr;
    QHash<int, QPushButton*> byKey_;
    int pointed_ = -1;
    int preferredWidth_;
};

} // namespace pantomo
