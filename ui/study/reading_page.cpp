#include "ui/study/reading_page.h"

#include "core/formats/tables/csv.h"
#include "core/project/analysis/model_registry.h"
#include "ui/common/form_fields.h"

#include <QCheckBox>
#include <QDoubleSpinBox>
#include <QFileInfo>
#include <QListWidget>
#include <algorithm>

namespace pantomo {
namespace {

enum ArmKind { SingleReading, AidedCrossover, CustomCrossover };

} // namespace

ReadingPage::ReadingPage(Project& project) : conditions_(project.conditions()), form_(new QFormLayout(this)) {
    setTitle(tr("Models, ratings and arms"));
    addModelFields(project);
    QStringList graded;
    for (const Condition& condition : conditions_)
        if (!condition.grades.empty())
            graded << toQt(condition.name + " (" + condition.grades.front() + "–" + condition.grades.back() + ')');
    grades_ = new QCheckBox(tr("Ask for &grades: %1").arg(graded.join(", ").replace('&', "&&")));
    grades_->setObjectName("grades");
    grades_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    form_->addRow(QString(), grades_);
    form_->setRowVisible(grades_, !graded.isEmpty());
    confidenceLevels_ = addCount(form_, tr("Con&fidence levels"), "confidenceLevels", 1, 1, 10);
    confidenceLevels_->setSpecialValueText(tr("No confidence rating"));
    addArmFields();
    connect(models_, &QListWidget::itemChanged, this, &ReadingPage::updateFields);
    connect(modelTable_, &QLineEdit::textChanged, this, &ReadingPage::updateFields);
    connect(armKind_, &QComboBox::currentIndexChanged, this, &ReadingPage::updateFields);
    updateFields();
}

void ReadingPage::addModelFields(Project& project) {
    models_ = addField(form_, tr("&Models to score"), "models", new QListWidget);
    models_->setToolTip(
        tr("Each is a reader of its own. Your table, or else the first ticked model, selects the cases."));
    models_->setFixedHeight(4 * fontMetrics().height() + 16);
    models_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    for (const std::string& name : ModelRegistry(project).listPredictingModels())
        (new QListWidgetItem(toQt(name), models_))->setCheckState(Qt::Checked);
    form_->setRowVisible(models_, models_->count() > 0);
    modelTable_ = addField(
        form_, tr("&Your own model's table"), "modelTable",
        makePathField(tr("Your own model's table"), tr("Tables (%1)").arg(toQt(TableReader::getFilePatterns()))));
    modelTable_->setPlaceholderText(tr("Optional. Columns: radiograph, tooth, condition, probability"));
    threshold_ = addField(form_, tr("Its t&hreshold"), "threshold", new QDoubleSpinBox);
    threshold_->setDecimals(3);
    threshold_->setRange(0, 1);
    threshold_->setSingleStep(0.05);
    threshold_->setValue(0.5);
}

void ReadingPage::addArmFields() {
    armKind_ = addChoice(
        form_, tr("&Arms"), "armKind",
        {tr("One reading"), tr("Unaided against aided, in a crossover"), tr("Two reading conditions, in a crossover")});
    aidModel_ = addChoice(form_, tr("Aided readers &see"), "aidModel", {});
    aidModel_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    for (int number = 1; number <= 2; ++number) {
        armNames_ << addField(form_, tr("Name of arm %1").arg(number), "armName", new QLineEdit);
        instructions_ << addField(form_, tr("Instruction in arm %1").arg(number), "armInstruction", new QLineEdit);
    }
    washoutDays_ = addCount(form_, tr("&Washout in days"), "washoutDays", Protocol().washoutDays, 0, 3650);
    expertsReadArms_ = new QCheckBox(tr("&Experts read both arms too, instead of once and unaided"));
    expertsReadArms_->setObjectName("expertsReadArms");
    form_->addRow(QString(), expertsReadArms_);
}

ReadingPage::ModelTableSource ReadingPage::getModelTable() const {
    const QString file = modelTable_->text().trimmed();
    return {pathFromQt(file), QFileInfo(file).completeBaseName().trimmed().toStdString(), threshold_->value()};
}

std::vector<std::string> ReadingPage::getModelNames() const {
    std::vector<std::string> names;
    if (const ModelTableSource table = getModelTable(); !table.file.empty())
        names.push_back(table.name);
    for (int row = 0; row < models_->count(); ++row)
        if (models_->item(row)->checkState() == Qt::Checked)
            names.push_back(models_->item(row)->text().toStdString());
    return names;
}

void ReadingPage::updateFields() {
    const QString selected = aidModel_->currentText();
    aidModel_->clear();
    for (const std::string& name : getModelNames())
        aidModel_->addItem(toQt(name));
    aidModel_->setCurrentIndex(std::max(0, aidModel_->findText(selected)));
    const int kind = armKind_->currentIndex();
    form_->setRowVisible(threshold_, !getModelTable().file.empty());
    form_->setRowVisible(aidModel_, kind == AidedCrossover);
    for (QLineEdit* field : armNames_ + instructions_)
        form_->setRowVisible(field, kind == CustomCrossover);
    form_->setRowVisible(washoutDays_, kind != SingleReading);
    form_->setRowVisible(expertsReadArms_, kind != SingleReading);
}

QString ReadingPage::findProblem() const {
    if (getModelNames().empty() && (models_->count() > 0 || armKind_->currentIndex() == AidedCrossover))
        return tr("Tick a model, or choose your own model's table.");
    return {};
}

void ReadingPage::fillDesign(StudyDesign& design) const {
    Protocol& protocol = design.protocol;
    if (protocol.sampling.method != SamplingMethod::CropFolder)
        protocol.models = getModelNames();
    if (grades_->isChecked())
        for (StudyCondition& condition : protocol.conditions)
            if (const auto known = std::ranges::find(conditions_, condition.id, &Condition::id);
                known != conditions_.end())
                condition.grades = known->grades;
    protocol.confidenceLevels = confidenceLevels_->value() > 1 ? confidenceLevels_->value() : 0;
    if (armKind_->currentIndex() == AidedCrossover)
        protocol.arms = makeAidedArms(aidModel_->currentText().toStdString());
    for (qsizetype index = 0; armKind_->currentIndex() == CustomCrossover && index < armNames_.size(); ++index)
        protocol.arms.push_back({armNames_[index]->text().trimmed().toStdString(),
                                 {},
                                 instructions_[index]->text().trimmed().toStdString()});
    protocol.washoutDays = washoutDays_->value();
    protocol.expertsReadArms = !protocol.arms.empty() && expertsReadArms_->isChecked();
}

} // namespace pantomo
