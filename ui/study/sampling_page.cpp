#include "ui/study/sampling_page.h"

#include "core/project/storage/case_store.h"
#include "ui/common/app_context.h"
#include "ui/common/form_fields.h"
#include "ui/common/theme.h"
#include "ui/study/tooth_picker.h"

#include <QCheckBox>
#include <QLabel>

namespace pantomo {
namespace {

using enum SamplingMethod;

constexpr int wholeImageIndex = 1;
constexpr int wholeRadiographIndex = 2;
constexpr std::array<const char*, 4> splits = {"test", "validation", "train", ""};

} // namespace

SamplingPage::SamplingPage(AppContext& context)
    : form_(new QFormLayout(this)), explanation_(theme::label({}, theme::Role::Muted)) {
    setTitle(tr("Cases"));
    Project& project = context.project();
    const SamplingMethod usual = CaseStore(project).radiographs().empty() ? CropFolder : getDefaultMethod(project, {});
    method_ =
        addChoice(form_, tr("&Choose"), "samplingMethod",
                  {tr("By the model's hits and errors (the expert image set)"), tr("At random"),
                   tr("By condition (stratified)"), tr("Tooth by tooth"), tr("From a folder of ready-made crops")},
                  static_cast<int>(usual));
    explanation_->setWordWrap(true);
    form_->addRow(explanation_);
    caseUnit_ = addChoice(form_, tr("Readers s&ee"), "caseUnit",
                          {tr("A crop of each tooth"), tr("A crop, and the whole image on request"),
                           tr("Whole radiographs, on which they mark the teeth")});
    rows_.push_back({caseUnit_, {ModelErrors, Random, Stratified, HandPicked}});
    addCounts();
    connect(caseUnit_, &QComboBox::currentIndexChanged, this, &SamplingPage::applyCaseUnit);
    const bool tested = !getDefaultSplit(project).empty();
    split_ =
        addChoice(form_, tr("F&rom"), "split",
                  {tr("The test split"), tr("The validation split"), tr("The training split"), tr("All radiographs")},
                  tested ? 0 : 3);
    rows_.push_back({split_, {ModelErrors, Random, Stratified}});
    includesTraining_ = new QCheckBox(tr("Include patients that a model was trained &on"));
    includesTraining_->setObjectName("includeTraining");
    form_->addRow(QString(), includesTraining_);
    rows_.push_back({includesTraining_, {ModelErrors, Random, Stratified}});
    labels_ = addChoice(form_, tr("&Labels"), "labelSource",
                        {tr("Imported, or else from reports"), tr("From reports only"), tr("Imported only")});
    rows_.push_back({labels_, {ModelErrors, Random, Stratified, HandPicked}});
    addFolder();
    seed_ = addCount(form_, tr("&Seed"), "seed", 1, 0, INT_MAX);
    form_->addRow(picker_ = new ToothPicker(context, ToothPicker::Mode::Multiple));
    rows_.push_back({picker_, {HandPicked}});
    connect(method_, &QComboBox::currentIndexChanged, this, &SamplingPage::showMethod);
    showMethod();
}

void SamplingPage::addCounts() {
    const auto add = [this](const QString& label, const char* name, int Sampling::* count, SamplingMethod method) {
        counts_.emplace_back(addCount(form_, label, name, Sampling().*count), count);
        rows_.push_back({counts_.back().first, {method}});
    };
    add(tr("True positives for each condition"), "truePositives", &Sampling::truePositives, ModelErrors);
    add(tr("False positives"), "falsePositives", &Sampling::falsePositives, ModelErrors);
    add(tr("False negatives"), "falseNegatives", &Sampling::falseNegatives, ModelErrors);
    add(tr("Teeth"), "randomCases", &Sampling::randomCases, Random);
    add(tr("Teeth with each condition"), "perCondition", &Sampling::perCondition, Stratified);
    add(tr("Teeth with none"), "withoutFindings", &Sampling::withoutFindings, Stratified);
}

void SamplingPage::addFolder() {
    folder_ = addField(form_, tr("Folder of crops"), "cropFolder", makePathField(tr("Folder of crops")));
    rows_.push_back({folder_, {CropFolder}});
}

void SamplingPage::showMethod() {
    const QStringList explanations = {
        tr("As in the conditions paper. It needs predictions and labels, and makes rare conditions readable in one "
           "sitting. The figures are marked as from an enriched sample."),
        tr("Every tooth has the same chance, so the figures hold for radiographs like these. Rare conditions may not "
           "occur."),
        tr("By the labels, or by the model for a condition that has none. The figures are marked as from an enriched "
           "sample."),
        tr("Open a radiograph in the list and tick its teeth."),
        tr("Each image is one case, about its middle tooth. It needs no model. Readers get the pixels as they are, so "
           "make sure that none shows a name.")};
    explanation_->setText(explanations[method_->currentIndex()]);
    for (const auto& [field, methods] : rows_)
        form_->setRowVisible(field,
                             std::ranges::count(methods, static_cast<SamplingMethod>(method_->currentIndex())) > 0);
}

void SamplingPage::applyCaseUnit() {
    const bool isWhole = caseUnit_->currentIndex() == wholeRadiographIndex;
    auto* count = findChild<QSpinBox*>("randomCases");
    const QString label = isWhole ? tr("Radiographs") : tr("Teeth");
    if (count->accessibleName() == label)
        return;
    qobject_cast<QLabel*>(form_->labelForField(count))->setText(label);
    count->setAccessibleName(label);
    count->setValue(isWhole ? defaultRadiographCount : Sampling().randomCases);
    if (isWhole)
        method_->setCurrentIndex(static_cast<int>(Random));
}

void SamplingPage::fill(StudyDesign& design) const {
    Sampling& sampling = design.protocol.sampling;
    sampling.method = static_cast<SamplingMethod>(method_->currentIndex());
    for (const auto& [field, count] : counts_)
        sampling.*count = field->value();
    sampling.split = splits[split_->currentIndex()];
    sampling.labels = static_cast<LabelChoice>(labels_->currentIndex());
    sampling.includesTraining = includesTraining_->isChecked();
    const int unitIndex = sampling.method == CropFolder ? 0 : caseUnit_->currentIndex();
    design.protocol.caseUnit = unitIndex == wholeRadiographIndex ? CaseUnit::Radiograph : CaseUnit::Tooth;
    design.protocol.view.wholeImage = unitIndex == wholeImageIndex;
    design.protocol.plan.seed = seed_->value();
    design.cropFolder = pathFromQt(folder_->text());
    design.picks = picker_->getPicks();
}

} // namespace pantomo
