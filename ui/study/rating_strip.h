#pragma once

#include <QWidget>

namespace pantomo {

/// A row of exclusive cells for an ordinal rating. Values count from 1, and 0 means unrated. It takes no focus.
class RatingStrip : public QWidget {
    Q_OBJECT

public:
    RatingStrip(QStringList labels, const QString& accessibleName);

    int getValue() const { return value_; }
    /// Emits no signal. A value outside the scale means unrated.
    void setValue(int value);
    /// Moves by `delta` cells within the scale, and emits valueChosen().
    void stepValue(int delta);

signals:
    void valueChosen();

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    QStringList labels_;
    int value_ = 0;
};

} // namespace pantomo
