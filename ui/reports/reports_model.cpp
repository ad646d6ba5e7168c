#include "ui/reports/reports_model.h"

#include "core/base/qt/convert.h"
#include "core/features/reports/settings.h"
#include "ui/common/app_context.h"
#include "ui/common/import_summary_dialog.h"

#include <QMessageBox>
#include <QPushButton>
#include <QSettings>

namespace pantomo {
namespace {

constexpr const char* surveyJobKey = "survey";
constexpr const char* extractionJobKey = "extraction";

} // namespace

ReportsModel::ReportsModel(AppContext& context, QWidget* page)
    : QObject(page), context_(context), page_(page), overview_(std::make_shared<reports::Overview>()) {
    delay_.setSingleShot(true);
    delay_.setInterval(30);
    connect(&delay_, &QTimer::timeout, this, &ReportsModel::refresh);
    connect(&context_, &AppContext::projectChanged, this, [this] {
        ++changes_;
        refreshIfStale();
    });
}

QString ReportsModel::conditionName(const std::string& id) const {
    return toQt(nameOf(id, conditions_));
}

void ReportsModel::refreshIfStale() {
    if (shownChanges_ != changes_ && page_->isVisible() && !delay_.isActive())
        delay_.start();
}

void ReportsModel::refresh() {
    if (context_.jobs().isRunning(this, surveyJobKey))
        return; // it starts the next one if the project has changed
    const auto result = std::make_shared<reports::Overview>();
    const auto showResult = [this, result, changeCount = changes_] {
        if (changeCount < changeCountAtLastEdit_) // showing it would move the selection off the edited label
            return delay_.start();
        conditions_ = context_.project().conditions();
        overview_ = result;
        shownChanges_ = changeCount;
        emit changed();
        refreshIfStale();
    };
    context_.jobs().start(
        {.title = tr("Listing reports"),
         .owner = this,
         .kind = Jobs::Kind::Refresh,
         .key = surveyJobKey,
         .onSuccess = showResult},
        [result, earlier = overview_, directory = context_.project().folder()](const Progress& progress) {
            Project project = Project::open(directory);
            *result = reports::survey(project, progress, *earlier);
        });
}

bool ReportsModel::change(const Change& change) {
    return context_.attempt([&] {
        reports::Archive archive(context_.project());
        change(archive);
        changeCountAtLastEdit_ = ++changes_;
        context_.notifyChanged();
    });
}

/// The answer is kept for this user, never in the project, which may come from someone else.
bool ReportsModel::agreesTo(const QString& host, bool encrypted) {
    const QString key = "reports/agreedHosts";
    const QStringList agreed = QSettings().value(key).toStringList();
    if (agreed.contains(host))
        return true;
    QMessageBox question(QMessageBox::Warning, tr("Send reports to another machine?"),
                         tr("The language model is on %1. Sentences with findings will be sent there, and "
                            "reports can identify patients.")
                             .arg(host),
                         QMessageBox::Cancel, page_);
    question.setTextFormat(Qt::PlainText);
    if (!encrypted)
        question.setInformativeText(tr("The connection is not encrypted."));
    const QPushButton* send = question.addButton(tr("Send to %1").arg(host), QMessageBox::AcceptRole);
    question.setDefaultButton(QMessageBox::Cancel);
    question.exec();
    if (question.clickedButton() == send)
        QSettings().setValue(key, agreed + QStringList(host));
    return question.clickedButton() == send;
}

void ReportsModel::askForNumbering(const ImportSummary& importSummary, const ImportSummary& fullSummary) {
    auto* question = new QMessageBox(QMessageBox::Question, tr("Tooth numbering"),
                                     tr("Some reports have only tooth numbers that both the FDI and the Universal "
                                        "system use. Which system do the reports of this project use?"),
                                     QMessageBox::Cancel, page_);
    question->setObjectName("numberingQuestion");
    question->setAttribute(Qt::WA_DeleteOnClose);
    question->setInformativeText(tr("Tooth 14 is the upper right first premolar in FDI, and the upper left first molar "
                                    "in the Universal system. Until you choose, these reports give no labels."));
    for (const auto& [text, numbering] : {std::pair(tr("&FDI (11 to 48)"), reports::Numbering::Fdi),
                                          std::pair(tr("&Universal (1 to 32)"), reports::Numbering::Universal)}) {
        connect(question->addButton(text, QMessageBox::AcceptRole), &QPushButton::clicked, this,
                [this, numbering, importSummary] {
                    const bool isSaved = context_.attempt([&] {
                        auto settings = reports::Settings::of(context_.project());
                        settings.numbering = numbering;
                        settings.save(context_.project());
                    });
                    if (isSaved) // the first import's failures are shown with the new result
                        extract([importSummary](reports::Archive&, const Progress&) { return importSummary; });
                });
    }
    connect(question, &QDialog::finished, this, [this, question, fullSummary] {
        if (question->buttonRole(question->clickedButton()) != QMessageBox::AcceptRole)
            showImportSummary(page_, fullSummary);
    });
    question->setDefaultButton(QMessageBox::Cancel);
    question->open();
}

void ReportsModel::extract(const Preparation& first) {
    if (context_.jobs().isRunning(this, extractionJobKey))
        return context_.showError(tr("Labels are still being extracted. Wait or cancel, then extract them again."));
    context_.attempt([&] {
        const auto settings = reports::Settings::of(context_.project());
        const std::string host = settings.useModel ? reports::getRecipientHost(settings.endpoint) : "";
        const bool isEncrypted =
            settings.endpoint.url.starts_with("https") || reports::remoteHost(settings.endpoint.url).empty();
        if (!host.empty() && !agreesTo(toQt(host), isEncrypted))
            return context_.showStatus(tr("Nothing was sent, and the labels are unchanged."));
        struct Result {
            ImportSummary importSummary;
            ImportSummary labelSummary;
            bool needsNumbering = false;
        };
        const auto result = std::make_shared<Result>();
        const auto work = [first, host, result, directory = context_.project().folder()](const Progress& progress) {
            Project project = Project::open(directory);
            reports::Archive archive(project);
            if (first)
                result->importSummary = first(archive, progress);
            result->labelSummary = archive.label(host, progress);
            result->needsNumbering = !result->labelSummary.isClean() && archive.needsNumberingChoice();
        };
        // The import is saved even if the extraction fails or is cancelled.
        const auto showSummary = [this, result] {
            context_.notifyChanged();
            ImportSummary summary = result->importSummary;
            summary.merge(result->labelSummary);
            if (result->needsNumbering)
                askForNumbering(result->importSummary, summary);
            else if (!summary.isClean())
                showImportSummary(page_, summary);
        };
        context_.jobs().start(
            {.title = tr("Reading reports"), .owner = this, .key = extractionJobKey, .onFinished = showSummary}, work);
    });
}

} // namespace pantomo
