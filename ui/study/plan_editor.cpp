#include "ui/study/plan_editor.h"

#include "core/base/qt/convert.h"
#include "ui/common/form_fields.h"

#include <QDoubleSpinBox>
#include <algorithm>

namespace pantomo {

PlanEditor::PlanEditor(const AnalysisPlan& plan, double minimumCompletion, QWidget* parent)
    : QWidget(parent), first_(plan), margin_(new QDoubleSpinBox), minimumPercent_(new QDoubleSpinBox) {
    auto* form = new QFormLayout(this);
    form->setContentsMargins({});
    firstCohort_ = addChoice(form, tr("&Primary comparison"), "primary", {});
    secondCohort_ = addChoice(form, tr("Compared &with"), "primarySecond", {});
    for (QComboBox* field : {firstCohort_, secondCohort_})
        field->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    QStringList metrics = titlesOf<Metric>(getMetricIds());
    metrics.resize(static_cast<qsizetype>(Metric::Seconds));
    metric_ = addChoice(form, tr("M&easure"), "primaryMetric", metrics);
    standard_ = addChoice(form, tr("Scored &against"), "primaryStandard", titlesOf<Standard>(standardIds()));
    margin_->setDecimals(3);
    margin_->setRange(0, 1);
    margin_->setSingleStep(0.01);
    margin_->setSpecialValueText(tr("0 (superiority)"));
    addField(form, tr("Non-inferiority &margin"), "margin", margin_);
    readerEffect_ = addChoice(form, tr("Conclusions hold &for"), "readerEffect",
                              {tr("Readers in general (random readers)"), tr("These readers only (fixed readers)")},
                              static_cast<int>(plan.readers));
    quorum_ = addCount(form, tr("Answers needed for a ma&jority"), "quorum", plan.quorum, 1, Ratings::raterLimit);
    ties_ = addChoice(form, tr("&Ties are"), "ties", titlesOf<TieRule>(tieRuleIds()), static_cast<int>(plan.ties));
    kappaGroup_ = addChoice(form, tr("Fleiss' &kappa over"), "kappaGroup",
                            {toQt(groupTitle(Group::Expert)), toQt(groupTitle(Group::Student))},
                            static_cast<int>(plan.kappaGroup));
    minimumPercent_->setDecimals(1);
    minimumPercent_->setRange(0, 100);
    minimumPercent_->setSuffix("%");
    minimumPercent_->setValue(100 * minimumCompletion);
    minimumPercent_->setToolTip(tr("Closing the study excludes readers who answered fewer of their cases."));
    addField(form, tr("Minimum c&ompletion"), "minimumCompletion", minimumPercent_);
    connect(firstCohort_, &QComboBox::currentIndexChanged, this, [this](int index) {
        for (QWidget* field : std::initializer_list<QWidget*>{secondCohort_, metric_, standard_, margin_})
            field->setEnabled(index < std::ssize(cohorts_));
    });
    setComparison({}, plan.primary);
}

int PlanEditor::addCohort(Group group, const std::string& name) {
    const std::pair cohort(group, name);
    const auto index = std::ranges::find(cohorts_, cohort) - cohorts_.begin();
    if (index == std::ssize(cohorts_))
        cohorts_.push_back(cohort);
    return static_cast<int>(index);
}

void PlanEditor::setComparison(const std::vector<Rater>& raters, const std::optional<PrimaryComparison>& primary) {
    cohorts_.clear();
    const bool hasSeveralModels = std::ranges::count(raters, Group::Model, &Rater::group) > 1;
    for (const Group group : {Group::Model, Group::Student, Group::Expert}) {
        for (const Rater& rater : raters)
            if (rater.group == group)
                addCohort(group, group == Group::Model && hasSeveralModels ? rater.name : rater.arm);
        if (!std::ranges::contains(raters, group, &Rater::group))
            addCohort(group, {});
    }
    const PrimaryComparison shown = primary.value_or(PrimaryComparison());
    const int firstIndex = primary ? addCohort(shown.first, shown.firstName) : -1;
    const int secondIndex = primary ? addCohort(shown.second, shown.secondName) : 1;
    QStringList titles;
    for (const auto& [group, name] : cohorts_)
        titles << toQt(name.empty() ? groupTitle(group) : groupTitle(group) + " (" + name + ')');
    for (QComboBox* field : {firstCohort_, secondCohort_}) {
        field->clear();
        field->addItems(titles);
    }
    firstCohort_->addItem(tr("None"));
    firstCohort_->setCurrentIndex(primary ? firstIndex : firstCohort_->count() - 1);
    secondCohort_->setCurrentIndex(secondIndex);
    metric_->setCurrentIndex(static_cast<int>(shown.metric));
    standard_->setCurrentIndex(static_cast<int>(shown.standard));
    margin_->setValue(shown.margin);
}

AnalysisPlan PlanEditor::plan() const {
    AnalysisPlan plan = first_;
    plan.ties = static_cast<TieRule>(ties_->currentIndex());
    plan.quorum = quorum_->value();
    plan.kappaGroup = static_cast<Group>(kappaGroup_->currentIndex());
    plan.readers = static_cast<ReaderEffect>(readerEffect_->currentIndex());
    plan.primary.reset();
    if (firstCohort_->currentIndex() < std::ssize(cohorts_)) {
        const auto& [first, firstName] = cohorts_[firstCohort_->currentIndex()];
        const auto& [second, secondName] = cohorts_[secondCohort_->currentIndex()];
        plan.primary = {first,     second,     static_cast<Standard>(standard_->currentIndex()), margin_->value(),
                        firstName, secondName, static_cast<Metric>(metric_->currentIndex())};
    }
    return plan;
}

double PlanEditor::getMinimumCompletion() const {
    return minimumPercent_->value() / 100;
}

} // namespace pantomo
