#pragma once

#include <QTimer>
#include <QWidget>

class QBoxLayout;
class QComboBox;
class QLineEdit;
class QListWidget;
class QPushButton;

namespace pantomo {

class ReviewSession;

/// What concerns the whole radiograph: the report as it stands, findings that belong to no tooth, the image's quality,
/// the impression and the signature.
class CasePanel : public QWidget {
    Q_OBJECT

public:
    explicit CasePanel(ReviewSession& session);

    /// Puts `button` at the start of the bottom row.
    void addLeadingButton(QWidget* button);
    /// Puts `widget` to the right of the report's lines, which take its height.
    void addBesideLines(QWidget* widget);
    /// `widget` is shown instead of the lines and what is beside them while setReplacementShown() is on.
    void addReplacement(QWidget* widget);
    void setReplacementShown(bool isShown);

    void focusNote();
    void focusLines();
    void chooseQuality();
    /// These two act on the current line of the report: a tooth, a note, an annotation or the impression.
    void editCurrentLine();
    void removeCurrentLine();
    /// Commits an unaided reading; otherwise asks, and signs off.
    void conclude();
    /// Stores the text of the note field, so that it is there again when the reader returns to the radiograph.
    void storePendingNote();

signals:
    /// The user has finished here, so the keys can go back to the findings.
    void done();

private:
    void makeNote();
    void refresh();
    void listLines();
    void switchPendingNote();
    bool addNote();

    ReviewSession& session_;
    QWidget* linesPage_;
    QWidget* replacement_ = nullptr;
    QBoxLayout* buttonRow_;
    QListWidget* lines_;
    QLineEdit* note_;
    QComboBox* quality_;
    QPushButton* impression_;
    QPushButton* conclude_;
    // The pending note belongs to this radiograph and reader, and was last stored with this text.
    qint64 noteRadiograph_ = 0;
    std::string noteReader_;
    QString storedNote_;
    QTimer noteTimer_;
};

} // namespace pantomo
