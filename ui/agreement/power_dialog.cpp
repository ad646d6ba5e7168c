#include "ui/agreement/power_dialog.h"

#include "core/base/qt/convert.h"
#include "core/features/agreement/precision.h"
#include "ui/charts/table_view.h"
#include "ui/common/app_context.h"
#include "ui/common/jobs.h"
#include "ui/common/theme.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QFormLayout>
#include <QPushButton>
#include <QSpinBox>

namespace pantomo {
namespace {

QDoubleSpinBox* makeFractionBox(double minimum, double maximum, double value) {
    auto* box = new QDoubleSpinBox;
    box->setRange(minimum, maximum);
    box->setSingleStep(0.01);
    box->setValue(value);
    return box;
}

QSpinBox* makeCountBox(int minimum, int maximum, int value) {
    auto* box = new QSpinBox;
    box->setRange(minimum, maximum);
    box->setValue(value);
    return box;
}

} // namespace

PowerDialog::PowerDialog(AppContext& context, QWidget* parent)
    : QDialog(parent), context_(context), design_(new QComboBox), metric_(new QComboBox),
      baseline_(makeFractionBox(0.01, 0.99, 0.8)), difference_(makeFractionBox(-0.5, 0.5, 0.05)),
      margin_(makeFractionBox(0, 1, 0)), prevalence_(makeFractionBox(0.01, 0.99, 0.3)),
      readerCount_(makeCountBox(2, 60, 6)), caseCount_(makeCountBox(10, 5000, 100)),
      casesPerPatient_(makeCountBox(1, 32, 1)), table_(new ResultTableView) {
    setObjectName("powerDialog");
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Sample size and power"));
    design_->addItems({tr("Two arms, the same readers"), tr("A model against readers"), tr("Two models"),
                       tr("Two groups of readers")});
    for (const Metric metric : {Metric::Mcc, Metric::Auc, Metric::Sensitivity, Metric::Specificity})
        metric_->addItem(toQt(describe(metric)));
    metric_->setCurrentIndex(static_cast<int>(Metric::Auc));
    auto* button = new QPushButton(tr("&Simulate"));
    button->setObjectName("simulatePower");
    theme::setRole(button, theme::Role::Primary);
    connect(button, &QPushButton::clicked, this, &PowerDialog::simulate);
    connect(this, &QDialog::finished, this, [this] { context_.jobs().cancel(this); });

    auto* form = new QFormLayout;
    form->addRow(tr("Design"), design_);
    form->addRow(tr("Metric"), metric_);
    form->addRow(tr("Expected value of the comparator"), baseline_);
    form->addRow(tr("Expected difference"), difference_);
    form->addRow(tr("Margin (0 for superiority)"), margin_);
    form->addRow(tr("Prevalence"), prevalence_);
    form->addRow(tr("Readers"), readerCount_);
    form->addRow(tr("Cases"), caseCount_);
    form->addRow(tr("Cases per patient"), casesPerPatient_);
    form->addRow(button);
    table_->setObjectName("powerTable");
    table_->setNotesVisible(true);
    auto* layout = new QHBoxLayout(this);
    layout->addLayout(form);
    layout->addWidget(table_, 1);
    resize(900, 400);
    simulate();
}

void PowerDialog::simulate() {
    PrimaryComparison primary{.standard = Standard::Labels,
                              .margin = margin_->value(),
                              .metric = static_cast<Metric>(metric_->currentIndex())};
    setComparisonKind(primary, static_cast<ComparisonKind>(design_->currentIndex()));
    const AnalysisPlan plan{.primary = primary};
    const MrmcDesign design{readerCount_->value(), caseCount_->value(), casesPerPatient_->value(),
                            prevalence_->value(),  baseline_->value(),  difference_->value()};
    const auto table = std::make_shared<ResultTable>();
    const auto showText = [this](const QString& text) { table_->setTable({text.toStdString(), {}}); };
    showText(tr("Simulating…"));
    context_.jobs().start({.title = tr("Simulating studies"),
                           .owner = this,
                           .kind = Jobs::Kind::Refresh,
                           .key = "power",
                           .onSuccess = [this, table] { table_->setTable(*table); },
                           .onFailure = showText},
                          [table, plan, design](const Progress& progress) {
                              const int readers = design.readerCount;
                              const int cases = design.caseCount;
                              *table = makePowerTable(design, plan, {readers, 2 * readers},
                                                      {cases / 2, cases, 2 * cases, 4 * cases}, 400, progress);
                          });
}

} // namespace pantomo
