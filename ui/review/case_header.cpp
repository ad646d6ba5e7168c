#include "ui/review/case_header.h"

#include "core/base/qt/convert.h"
#include "core/domain/review_fields.h"
#include "core/features/pacs/send_queue.h"
#include "core/features/review/case_report.h"
#include "core/project/storage/deidentification.h"
#include "ui/common/app_context.h"
#include "ui/common/theme.h"
#include "ui/review/review_session.h"

#include <QGridLayout>
#include <QLabel>
#include <QTextDocument>

namespace pantomo {
namespace {

/// A line break and the state of a signed report's transfer; empty if the project has no PACS.
QString describeDelivery(Project& project, const CaseDocument& document) {
    const auto [state, peer] = SendQueue(project).getDelivery(document.record().id, document.getSignatures().back().id);
    if (state == ReportDelivery::State::NotSent)
        return document.isVerified() && !loadPacsSettings(project).peers.empty()
                   ? '\n' + CaseHeader::tr("Not sent to PACS (Ctrl+Shift+S)")
                   : QString();
    return '\n' + (state == ReportDelivery::State::Sent      ? CaseHeader::tr("Sent to %1")
                   : state == ReportDelivery::State::Waiting ? CaseHeader::tr("Waiting to be sent to %1")
                                                             : CaseHeader::tr("Sending to %1 failed; will be retried"))
                      .arg(toQt(peer));
}

} // namespace

CaseHeader::CaseHeader(ReviewSession& session)
    : session_(session), identity_(theme::label({})), progress_(theme::label({}, theme::Role::Muted)),
      caution_(theme::label({}, theme::Role::Notice)) {
    identity_->setObjectName("caseIdentity");
    identity_->setTextFormat(Qt::RichText);
    identity_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    identity_->setWordWrap(true);
    identity_->setMinimumHeight(2 * fontMetrics().lineSpacing()); // the image must not move when the text wraps
    progress_->setObjectName("caseProgress");
    progress_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    caution_->setObjectName("caseCaution");
    caution_->setWordWrap(true);
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(6, 2, 6, 4);
    layout->addWidget(identity_, 0, 0);
    layout->addWidget(progress_, 0, 1);
    layout->addWidget(caution_, 1, 0, 1, 2);
    layout->setColumnStretch(0, 1);
    caution_->hide();
    connect(&session, &ReviewSession::changed, this, &CaseHeader::refresh);
    connect(&session.context(), &AppContext::projectChanged, this, &CaseHeader::refresh);
    connect(&session, &ReviewSession::imageChanged, this, &CaseHeader::refresh);
    connect(&session.context().analysis(), &AnalysisQueue::progressChanged, this, &CaseHeader::refresh);
}

void CaseHeader::refresh() {
    const CaseDocument* document = session_.document();
    if (document == nullptr) {
        identity_->clear();
        progress_->clear();
        caution_->hide();
        return;
    }
    const RadiographRecord& record = document->record();
    const bool hasPatient = !record.patient.empty() || !record.patientName.empty();
    QStringList parts{toQt(record.patientName), toQt(record.patient),
                      toQt(record.sex),         record.age ? tr("age %1").arg(*record.age) : QString(),
                      toQt(record.date),        hasPatient ? QString() : toQt(record.name)};
    parts.removeAll(QString());
    constexpr int maxIndicationWidth = 1000;
    const QString indication =
        fontMetrics().elidedText(toQt(record.indication).simplified(), Qt::ElideRight, maxIndicationWidth);
    identity_->setText("<b>" + parts.join(" · ").toHtmlEscaped() + "</b>&nbsp;&nbsp; " + indication.toHtmlEscaped());
    QStringList details;
    for (const auto& [label, value] : listPatientDetails(record))
        details << toQt(label + ": " + value);
    details << toQt(record.indication) << toQt(record.name);
    details.removeAll(QString());
    identity_->setToolTip(Qt::convertFromPlainText(details.join('\n')));
    session_.context().attempt([this] { progress_->setText(progress()); });

    QStringList cautions{toQt(describe(getCaseCaution(*document)))};
    if (record.mirrored)
        cautions << toQt(mirroredWarning());
    if (record.isWithheld())
        cautions << toQt(getWithheldReason());
    const ReportState& state = document->getReportState();
    if (state.isSigned() && !state.isVerified())
        cautions << tr("The patient or the image has changed since the signature. The report is not verified until an "
                       "addendum is signed.");
    else if (document->getStage() == ReportStage::Signed && !state.amenders.empty())
        cautions << tr("%1 has started an amendment, which is not signed yet.").arg(toQt(state.amenders.front()));
    cautions.removeAll(QString());
    caution_->setText(cautions.join('\n'));
    caution_->setVisible(!cautions.isEmpty());
}

QString CaseHeader::progress() const {
    const CaseDocument& document = *session_.document();
    if (session_.context().analysis().isPending(document.record().id))
        return tr("Analysing…");
    switch (document.getStage()) {
    case ReportStage::Signed:
        return tr("Signed by %1; locked").arg(toQt(document.getSignatures().back().person)) +
               describeDelivery(session_.context().project(), document);
    case ReportStage::Amending:
        return tr("Amending; sign the addendum (Ctrl+Enter)");
    case ReportStage::Submitted:
        return tr("Awaiting countersignature; locked");
    case ReportStage::Countersigning:
        return tr("Draft by %1, to countersign").arg(toQt(document.review().field(field::draftedBy)));
    case ReportStage::Draft:
        break;
    }
    if (document.hidesPredictions())
        return tr("Predictions hidden until you commit (Ctrl+Enter)");
    if (const std::size_t waiting = session_.unreviewed().size(); waiting > 0)
        return tr("To review: %1").arg(waiting);
    return document.isAnalysed() ? tr("Nothing left to review") : tr("Not analysed");
}

} // namespace pantomo
