#include "ui/review/review_dialogs.h"

#include "core/base/qt/convert.h"
#include "core/domain/fdi.h"
#include "core/features/review/tooth_edits.h"
#include "ui/common/app_context.h"
#include "ui/common/form_dialog.h"
#include "ui/common/tr.h"
#include "ui/review/review_session.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDate>
#include <QLineEdit>
#include <QSpinBox>
#include <QTimer>

namespace pantomo {
namespace {

void addTooth(QComboBox* box, int tooth, Notation notation) {
    box->addItem(toQt(toothLabel(tooth, notation) + "  " + toothDescription(tooth)), tooth);
}

/// Invalid for an empty field. Throws Error for anything else that is no date.
QDate parseDate(const QLineEdit& field) {
    const QDate date = QDate::fromString(field.text().trimmed(), "yyyy-M-d");
    if (!date.isValid() && !field.text().trimmed().isEmpty())
        throw Error("'%1' is not a valid date; write it as YYYY-MM-DD.", field.text().toStdString());
    return date;
}

/// How far apart two outlines lie; negative if their boxes overlap.
int gapBetween(const Box& a, const Box& b) {
    const Box both = enclosure(a, b);
    return std::max(both.width - a.width - b.width, both.height - a.height - b.height);
}

} // namespace

void openForm(ReviewSession& session, QWidget* parent, const QString& title, const QString& hint,
              const QList<std::pair<QString, QWidget*>>& rows, const std::function<void()>& accept) {
    auto* dialog = new FormDialog(title, hint, parent);
    for (const auto& [label, field] : rows)
        addField(dialog->form(), label, qPrintable(field->objectName()), field);
    QObject::connect(&session, &ReviewSession::opened, dialog, &QDialog::reject);
    dialog->ask(accept);
}

bool ensureEditable(ReviewSession& session) {
    return session.change([](const CaseDocument& document) { document.requireUnlocked(); });
}

void askToRenumber(ReviewSession& session, QWidget* parent) {
    if (!ensureEditable(session))
        return;
    const int tooth = session.selection().tooth;
    auto* site = new QComboBox;
    site->setObjectName("site");
    for (const int number : fdi::all())
        addTooth(site, number, session.notation());
    site->setCurrentIndex(site->findData(siteOf(tooth)));
    auto* kind = new QComboBox;
    kind->setObjectName("kind");
    kind->addItems({tr("Natural tooth"), tr("Supernumerary tooth"), tr("Implant")});
    kind->setCurrentIndex(static_cast<int>(kindOf(tooth)));
    openForm(session, parent, tr("Renumber"),
             tr("Type the new number. If another tooth has it, the two swap.\nFindings follow their teeth."),
             {{tr("&Number"), site}, {tr("&Kind"), kind}}, [=, &session] {
                 const int id = toothId(site->currentData().toInt(), static_cast<ToothKind>(kind->currentIndex()));
                 if (session.change([&](CaseDocument& document) {
                         document.edit(makeEvent("renumber", toothLabel(tooth), toothLabel(id)),
                                       [&](Review& review) { edits::renumber(review, tooth, id); });
                     }))
                     session.select(id);
             });
}

void askToMerge(ReviewSession& session, QWidget* parent) {
    const Tooth& kept = *session.selectedTooth();
    std::multimap<int, int> byGap;
    for (const Tooth& tooth : session.document()->teeth().teeth)
        if (tooth.number != kept.number)
            byGap.emplace(gapBetween(kept.mask.box(), tooth.mask.box()), tooth.number);
    auto* choice = new QComboBox;
    choice->setObjectName("other");
    for (const auto& [gap, tooth] : byGap)
        addTooth(choice, tooth, session.notation());
    openForm(session, parent, tr("Merge"),
             tr("The selected tooth keeps its number. The nearest teeth are listed first."),
             {{tr("&Merge with"), choice}}, [choice, tooth = kept.number, &session] {
                 const int other = choice->currentData().toInt();
                 session.change([&](CaseDocument& document) {
                     if (other != 0)
                         document.edit(makeEvent("merge", toothLabel(other), toothLabel(tooth)),
                                       [&](Review& review) { edits::merge(review, tooth, other); });
                 });
             });
}

void askForPatient(ReviewSession& session, QWidget* parent, const std::function<void()>& onSaved) {
    if (!ensureEditable(session))
        return;
    const RadiographRecord& record = session.document()->record();
    const auto makeField = [](const char* name, const std::string& text) {
        auto* field = new QLineEdit(toQt(text));
        field->setObjectName(name);
        field->setMaxLength(std::max(256, static_cast<int>(text.size())));
        field->setProperty("initialText", field->text());
        field->setProperty("storedText", toQt(text));
        return field;
    };
    QLineEdit* id = makeField("patientId", record.patient);
    QLineEdit* name = makeField("patientName", record.patientName);
    name->setPlaceholderText(tr("Family, Given"));
    QLineEdit* birthDate = makeField("birthDate", record.birthDate);
    QLineEdit* date = makeField("exposureDate", record.date);
    QLineEdit* accessionNumber = makeField("accessionNumber", record.accessionNumber);
    QLineEdit* referrer = makeField("referrer", record.referrer);
    QLineEdit* indication = makeField("indication", record.indication);
    for (QLineEdit* field : {birthDate, date})
        field->setPlaceholderText(tr("YYYY-MM-DD"));
    auto* sex = new QComboBox;
    sex->setObjectName("sex");
    for (const auto& [text, code] :
         {std::pair(tr("unknown"), ""), {tr("Female"), "F"}, {tr("Male"), "M"}, {tr("Other"), "O"}})
        sex->addItem(text, code);
    sex->setCurrentIndex(std::max(0, sex->findData(toQt(record.sex))));
    auto* age = new QSpinBox;
    age->setObjectName("age");
    age->setRange(-1, 120);
    age->setSpecialValueText(tr("unknown"));
    age->setValue(record.age.value_or(-1));
    // The order belongs to the patient that the file names, so it is cleared in view when the id is changed.
    QObject::connect(id, &QLineEdit::textEdited, id, [=, originalId = id->text()] {
        for (QLineEdit* field : {accessionNumber, referrer, indication})
            if (!originalId.isEmpty() && !field->isModified())
                field->clear();
    });
    const auto save = [=, &session] {
        session.changeOrThrow([&](CaseDocument& document) {
            document.requireUnlocked();
            RadiographRecord changed = document.record();
            // Normalising an unchanged value would count as a change of identity.
            const auto readText = [](const QLineEdit* field) {
                const bool isUnchanged = field->text() == field->property("initialText").toString();
                return (isUnchanged ? field->property("storedText").toString() : field->text().simplified())
                    .toStdString();
            };
            if (readText(id) != changed.patient)
                changed.issuer.clear();
            if (readText(name) != changed.patientName)
                changed.dicomName.clear();
            changed.patient = readText(id);
            changed.patientName = readText(name);
            changed.sex = sex->currentData().toString().toStdString();
            changed.accessionNumber = readText(accessionNumber);
            changed.referrer = readText(referrer);
            changed.indication = readText(indication);
            const QDate birthDay = parseDate(*birthDate);
            const QDate exposureDay = parseDate(*date);
            changed.birthDate = birthDay.toString(Qt::ISODate).toStdString();
            changed.date = exposureDay.toString(Qt::ISODate).toStdString();
            changed.age = age->value() < 0 ? std::nullopt : std::optional(age->value());
            if (birthDay.isValid() && exposureDay.isValid()) {
                if (exposureDay < birthDay)
                    throw Error("The date of exposure precedes the date of birth.");
                const int years = exposureDay.year() - birthDay.year();
                changed.age = birthDay.addYears(years) > exposureDay ? years - 1 : years;
            }
            CaseStore cases(session.context().project());
            if (changed.patient != document.record().patient && !changed.patient.empty())
                for (const RadiographRecord& other : cases.findByPatientId(changed.patient))
                    if (areContradictory(other.getIdentity(), changed.getIdentity()))
                        throw Error("The project has this id for %1. Check the id, the name and the date of birth.",
                                    other.getIdentity().formatText());
            cases.updateDetails(changed);
            document.reload();
        });
        if (onSaved)
            QTimer::singleShot(0, parent, onSaved);
    };
    openForm(session, parent, tr("Patient"),
             onSaved ? tr("A report is signed for a patient. Enter at least the patient's id or name.")
                     : tr("These details head the report. Radiographs of one patient can be compared side by side."),
             {{tr("Patient &id"), id},
              {tr("&Name"), name},
              {tr("Date of &birth"), birthDate},
              {tr("&Sex"), sex},
              {tr("&Date of exposure"), date},
              {tr("&Age then"), age},
              {tr("A&ccession number"), accessionNumber},
              {tr("&Referrer"), referrer},
              {tr("Indica&tion"), indication}},
             save);
}

void askForReader(ReviewSession& session, QWidget* parent, const std::function<void()>& onSaved) {
    auto* name = new QLineEdit(ReviewSession::hasNamedReader() ? session.reader() : QString());
    name->setObjectName("readerName");
    name->selectAll();
    auto* same = new QCheckBox(tr("This is &still me: my unsigned work in this project takes the new name"));
    same->setChecked(!ReviewSession::hasNamedReader());
    openForm(session, parent, tr("Reader"), tr("Your work is saved, and your reports are signed, under this name."),
             {{tr("Your &name"), name}, {QString(), same}}, [=, &session] {
                 if (name->text().simplified().isEmpty())
                     throw Error("Enter your name.");
                 session.setReader(name->text(), same->isChecked());
                 if (onSaved)
                     QTimer::singleShot(0, parent, onSaved);
             });
}

} // namespace pantomo
