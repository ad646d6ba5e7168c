#include "ui/review/charting_dialog.h"

#include "core/domain/fdi.h"
#include "core/domain/tooth_geometry.h"
#include "core/features/review/clinical_wording.h"
#include "core/features/review/tooth_edits.h"
#include "ui/common/form_dialog.h"
#include "ui/common/tr.h"
#include "ui/review/review_dialogs.h"
#include "ui/review/review_session.h"

#include <QCheckBox>
#include <QRegularExpressionValidator>

namespace pantomo {
namespace {

/// The fields of the charting form. Those that do not apply to the tooth are null.
struct ChartingFields {
    QLineEdit* cariesSurfaces = nullptr;
    QComboBox* cariesDepth = nullptr;
    QLineEdit* fillingSurfaces = nullptr;
    QComboBox* fillingDepth = nullptr;
    QCheckBox* crown = nullptr;
    QComboBox* prosthesis = nullptr;
    QComboBox* mesialBone = nullptr;
    QComboBox* distalBone = nullptr;
    QComboBox* angulation = nullptr;
    QComboBox* canal = nullptr;
    QLineEdit* note = nullptr;
};

template <class Enum>
QComboBox* addEnumChoice(QFormLayout* form, const QString& label, const char* name, Enum value, Enum lastValue) {
    QStringList choices{"–"};
    for (int index = 1; index <= static_cast<int>(lastValue); ++index)
        choices << toQt(toUpperInitial(describe(static_cast<Enum>(index))));
    return addChoice(form, label, name, choices, static_cast<int>(value));
}

template <class Enum>
void readEnumChoice(const QComboBox* choice, Enum& value) {
    if (choice != nullptr)
        value = static_cast<Enum>(choice->currentIndex());
}

QLineEdit* addSurfaceField(QFormLayout* form, const QString& label, const char* name, const std::string& surfaces) {
    QLineEdit* field = addField(form, label, name, new QLineEdit(toQt(surfaces)));
    field->setPlaceholderText(tr("Letters of M, O, D, B and L, such as MOD"));
    field->setValidator(new QRegularExpressionValidator(
        QRegularExpression("[MODBLIPVF]*", QRegularExpression::CaseInsensitiveOption), field));
    return field;
}

void readSurfaceField(const QLineEdit* field, std::string& surfaces) {
    if (field != nullptr)
        surfaces = edits::parseSurfaces(field->text().toStdString());
}

void addThirdMolarFields(QFormLayout* form, const ReviewSession& session, const ToothCharting& charting,
                         ChartingFields& fields) {
    const int tooth = session.selection().tooth;
    const CaseDocument& document = *session.document();
    fields.angulation = addEnumChoice(form, tr("&Angulation"), "angulation", charting.angulation, Angulation::Inverted);
    if (const auto proposal = proposeAngulation(document.teeth(), tooth)) {
        const int index = static_cast<int>(proposal->angulation);
        const QString name = fields.angulation->itemText(index);
        const QString degrees = QString::number(std::abs(proposal->degrees));
        fields.angulation->setItemText(
            index, proposal->referenceTooth == 0
                       ? tr("%1 (proposed: %2° to the vertical)").arg(name, degrees)
                       : tr("%1 (proposed: %2° to %3)")
                             .arg(name, degrees, toQt(toothLabel(proposal->referenceTooth, session.notation()))));
        fields.angulation->setItemText(0, tr("– (proposed: %1)").arg(toQt(describe(proposal->angulation))));
        const auto isReported = [&](const char* condition) {
            return document.review().verdict({tooth, condition}).value_or(Verdict::Absent) != Verdict::Absent;
        };
        if (charting.angulation == Angulation::Unspecified &&
            (isReported("included_impacted") || isReported("unfavorable_eruption")))
            fields.angulation->setCurrentIndex(index);
    }
    if (!fdi::isUpper(tooth))
        fields.canal = addEnumChoice(form, tr("Mandibu&lar canal"), "canal", charting.canal, CanalRelation::RiskSigns);
}

ChartingFields addChartingFields(QFormLayout* form, const ReviewSession& session) {
    const int tooth = session.selection().tooth;
    const Review& review = session.document()->review();
    const ToothCharting charting = readCharting(review, tooth);
    const bool isOutlined = session.selectedTooth() != nullptr;
    ChartingFields fields;
    if (isOutlined && kindOf(tooth) != ToothKind::Implant) {
        fields.cariesSurfaces =
            addSurfaceField(form, tr("&Caries: surfaces"), "cariesSurfaces", charting.caries.surfaces);
        fields.cariesDepth =
            addEnumChoice(form, tr("Caries: depth"), "cariesDepth", charting.caries.depth, LesionDepth::Pulp);
        fields.fillingSurfaces =
            addSurfaceField(form, tr("&Filling: surfaces"), "fillingSurfaces", charting.filling.surfaces);
        fields.fillingDepth =
            addEnumChoice(form, tr("Filling: depth"), "fillingDepth", charting.filling.depth, LesionDepth::Pulp);
    }
    if (isOutlined) {
        fields.crown = new QCheckBox(tr("C&rown"));
        fields.crown->setObjectName("crown");
        fields.crown->setChecked(review.verdict({tooth, charted::crown}) == Verdict::Present);
        form->addRow(QString(), fields.crown);
    }
    fields.prosthesis =
        addEnumChoice(form, tr("&Prosthesis"), "prosthesis", charting.prosthesis,
                      kindOf(tooth) == ToothKind::Natural ? Prosthesis::Implant : Prosthesis::BridgeAbutment);
    if (isOutlined) {
        fields.mesialBone =
            addEnumChoice(form, tr("Bone loss, &mesial"), "mesialBone", charting.mesialBone, BoneLevel::ApicalThird);
        fields.distalBone =
            addEnumChoice(form, tr("Bone loss, &distal"), "distalBone", charting.distalBone, BoneLevel::ApicalThird);
    }
    if (isOutlined && fdi::isPermanent(tooth) && fdi::position(tooth) == 8)
        addThirdMolarFields(form, session, charting, fields);
    fields.note = addField(form, tr("&Note"), "toothNote", new QLineEdit(toQt(charting.note)));
    return fields;
}

ToothCharting readChartingFields(const ChartingFields& fields) {
    ToothCharting charting{.note = fields.note->text().simplified().toStdString()};
    readSurfaceField(fields.cariesSurfaces, charting.caries.surfaces);
    readSurfaceField(fields.fillingSurfaces, charting.filling.surfaces);
    readEnumChoice(fields.cariesDepth, charting.caries.depth);
    readEnumChoice(fields.fillingDepth, charting.filling.depth);
    readEnumChoice(fields.prosthesis, charting.prosthesis);
    readEnumChoice(fields.mesialBone, charting.mesialBone);
    readEnumChoice(fields.distalBone, charting.distalBone);
    readEnumChoice(fields.angulation, charting.angulation);
    readEnumChoice(fields.canal, charting.canal);
    return charting;
}

} // namespace

void askForCharting(ReviewSession& session, QWidget* parent, bool startsAtNote) {
    if (!ensureEditable(session))
        return;
    const int tooth = session.selection().tooth;
    auto* dialog = new FormDialog(
        toQt(toothLabel(tooth, session.notation()) + "  " + toothDescription(tooth)),
        session.selectedTooth() != nullptr
            ? tr("A surface, depth or bone level confirms its finding. A pontic or an implant replaces the tooth.")
            : tr("No tooth is outlined here. A pontic or an implant also confirms the tooth as missing."),
        parent);
    dialog->setMinimumWidth(480);
    const ChartingFields fields = addChartingFields(dialog->form(), session);
    QObject::connect(&session, &ReviewSession::opened, dialog, &QDialog::reject);
    dialog->ask([fields, tooth, &session] {
        const ToothCharting charting = readChartingFields(fields);
        int chartedTooth = tooth;
        session.changeOrThrow([&](CaseDocument& document) {
            document.edit(makeEvent("chart", toothLabel(tooth)), [&](Review& review) {
                chartedTooth = edits::chartTooth(review, tooth, charting);
                const Finding crown{chartedTooth, charted::crown};
                if (fields.crown != nullptr && fields.crown->isChecked() != (review.verdict(crown) == Verdict::Present))
                    review.verdicts[crown] = fields.crown->isChecked() ? Verdict::Present : Verdict::Absent;
            });
        });
        if (chartedTooth != tooth)
            session.select(chartedTooth);
    });
    // Over the worklist and the report, so that it covers less of the radiograph.
    dialog->move(parent->mapToGlobal(QPoint(0, parent->height() - dialog->frameGeometry().height())));
    if (startsAtNote)
        fields.note->setFocus();
}

} // namespace pantomo
