#pragma once

#include "core/features/study/web/reader_links.h"

#include <QDialog>
#include <QPointer>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QListWidget;
class QPushButton;
class QSpinBox;

namespace pantomo {

class AppContext;
class StudyServer;

/// Starts and stops the server of one study, and manages its links. Closing the dialog only hides it: the server runs
/// until it is stopped or the dialog is deleted, and a button in the status bar says so.
class ServerDialog : public QDialog {
    Q_OBJECT

public:
    ServerDialog(AppContext& context, Id study, QWidget* parent);
    ~ServerDialog() override;

    Id getStudyId() const { return studyId_; }
    bool isServing() const { return server_ != nullptr; }

protected:
    void showEvent(QShowEvent* event) override;

private:
    enum class Encryption { None, SelfSigned, OwnCertificate };

    QPushButton* createButton(const char* name, const QString& text, std::function<void()> handler);
    QWidget* createSettings();
    QWidget* createLinkPanel();
    void updateCertificateFields();
    void toggleServer();
    void updateState();
    void loadLinks();
    void showSelectedLink();
    void saveLinkSheet();
    Study getStudy() const;
    const ReaderLink* getSelectedLink() const;

    AppContext& context_;
    Id studyId_;
    std::unique_ptr<StudyServer> server_;
    std::vector<ReaderLink> links_;
    QFormLayout* form_ = nullptr;
    QComboBox* address_ = nullptr;
    QSpinBox* port_ = nullptr;
    QComboBox* encryption_ = nullptr;
    QLineEdit* certificate_ = nullptr;
    QLineEdit* privateKey_ = nullptr;
    QLineEdit* hostName_ = nullptr;
    QCheckBox* sharesFeedback_ = nullptr;
    QWidget* settings_ = nullptr;
    QLabel* state_;
    QLabel* error_;
    QPushButton* toggle_ = nullptr;
    QWidget* linkPanel_ = nullptr;
    QListWidget* readers_ = nullptr;
    QLabel* qrCode_ = nullptr;
    QLabel* url_ = nullptr;
    QList<QPushButton*> validLinkButtons_;
    QPointer<QPushButton> indicator_; ///< a child of the status bar
};

} // namespace pantomo
