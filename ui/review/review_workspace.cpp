#include "ui/review/review_workspace.h"

#include "core/domain/fdi.h"
#include "ui/common/app_context.h"
#include "ui/common/keyboard.h"
#include "ui/housekeeping/radiograph_menu.h"
#include "ui/review/case_header.h"
#include "ui/review/case_panel.h"
#include "ui/review/case_view.h"
#include "ui/review/changes_table.h"
#include "ui/review/findings_legend.h"
#include "ui/review/prior_pane.h"
#include "ui/review/review_session.h"
#include "ui/review/tooth_chart.h"
#include "ui/review/tooth_panel.h"
#include "ui/review/worklist_panel.h"

#include <QAbstractItemView>
#include <QBoxLayout>
#include <QKeyEvent>
#include <QMenu>
#include <QSettings>
#include <QSlider>
#include <QSplitter>
#include <QToolBar>
#include <QToolButton>

namespace pantomo {
namespace {

QSlider* makeOpacitySlider(CaseView* view) {
    static constexpr const char* setting = "review/opacity";
    auto* slider = new QSlider(Qt::Horizontal);
    slider->setObjectName("opacity");
    slider->setAccessibleName(ReviewWorkspace::tr("Opacity of the overlays"));
    slider->setToolTip(slider->accessibleName());
    slider->setFocusPolicy(Qt::TabFocus);
    slider->setFixedWidth(48);
    slider->setRange(0, 20);
    slider->setValue(QSettings().value(setting, 18).toInt());
    const auto apply = [slider, view] { view->setOpacity(static_cast<double>(slider->value()) / slider->maximum()); };
    apply();
    QObject::connect(slider, &QSlider::valueChanged, view, [apply](int value) {
        QSettings().setValue(setting, value);
        apply();
    });
    return slider;
}

} // namespace

ReviewWorkspace::ReviewWorkspace(AppContext& context) {
    parts_.workspace = this;
    parts_.session = new ReviewSession(context, this);
    parts_.worklist = new WorklistPanel(session());
    parts_.view = new CaseView(session());
    parts_.prior = new PriorPane(session(), *parts_.view);
    parts_.tooth = new ToothPanel(session(), *parts_.view);
    parts_.chart = new ToothChart(session());
    parts_.report = new CasePanel(session());
    menus_ = {makeEditMenu(parts_),   makeViewMenu(parts_),         makeReviewMenu(parts_),
              makeReportMenu(parts_), createRadiographMenu(parts_), makeExchangeMenu(parts_)};

    auto* reader = new QToolButton;
    reader->setDefaultAction(findChild<QAction*>("reader"));
    reader->setMaximumWidth(fontMetrics().averageCharWidth() * 40);
    parts_.report->addLeadingButton(reader);

    auto* imageColumns = new QSplitter;
    imageColumns->addWidget(parts_.worklist);
    imageColumns->addWidget(makeCentre());
    imageColumns->setChildrenCollapsible(false);
    imageColumns->setStretchFactor(1, 1);
    imageColumns->setSizes({fontMetrics().averageCharWidth() * 38, 600});
    auto* casePage = new QWidget;
    auto* caseLayout = new QVBoxLayout(casePage);
    caseLayout->setContentsMargins({});
    caseLayout->setSpacing(4);
    caseLayout->addWidget(imageColumns, 1);
    caseLayout->addWidget(parts_.report);
    addChartAndChanges();

    auto* columns = new QSplitter;
    columns->addWidget(casePage);
    columns->addWidget(parts_.tooth);
    columns->setChildrenCollapsible(false);
    columns->setStretchFactor(0, 1);
    columns->setSizes({800, std::clamp(parts_.tooth->sizeHint().width(), fontMetrics().averageCharWidth() * 66,
                                       fontMetrics().averageCharWidth() * 80)});
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(columns);

    describeKeys(this, {{"11 … 85", tr("Select a tooth by its FDI number")},
                        {"↑ ↓", tr("Choose a condition")},
                        {QKeySequence(Qt::Key_Enter).toString(QKeySequence::NativeText), tr("Close the polygon")}});

    // The findings keep the keyboard, so that Up and Down always choose a condition.
    setDefaultFocus(parts_.tooth);
    setFocusPolicy(Qt::ClickFocus);
    connect(parts_.worklist, &WorklistPanel::done, this, qOverload<>(&QWidget::setFocus));
    connect(parts_.worklist, &WorklistPanel::done, parts_.session, &ReviewSession::markSelectionImplicit);
    connect(parts_.report, &CasePanel::done, this, qOverload<>(&QWidget::setFocus));
    for (const char* list : {"findings", "worklist", "reportLines", "changes"})
        findChild<QAbstractItemView*>(list)->installEventFilter(this);
    // The engine is started before the next radiograph arrives, but after the first image is shown.
    constexpr int settledMilliseconds = 1000;
    QTimer::singleShot(settledMilliseconds, this, [&context] { context.analysis().warmUp(); });
}

ReviewWorkspace::~ReviewWorkspace() {
    parts_.report->storePendingNote(); // here, because the session is destroyed before the panel
}

QWidget* ReviewWorkspace::makeCentre() {
    auto* images = new QHBoxLayout;
    images->setSpacing(4);
    images->addWidget(parts_.prior, 1);
    images->addWidget(parts_.view, 1);
    auto* centre = new QWidget;
    auto* layout = new QVBoxLayout(centre);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(makeToolBar());
    layout->addWidget(new CaseHeader(session()));
    layout->addLayout(images, 1);
    auto* legend = new FindingsLegend;
    layout->addWidget(legend);
    const auto updateLegend = [this, legend] {
        std::vector<LegendEntry> entries = parts_.view->getLegend();
        if (parts_.view->showsFindings())
            entries.append_range(parts_.prior->getLegend());
        legend->setEntries(entries);
    };
    connect(parts_.view, &CaseView::legendChanged, legend, updateLegend);
    connect(parts_.prior, &PriorPane::priorChanged, legend, updateLegend);
    return centre;
}

void ReviewWorkspace::addChartAndChanges() {
    changes_ = new ChangesTable(session(), *parts_.prior);
    parts_.report->addBesideLines(parts_.chart);
    parts_.report->addReplacement(changes_);
    connect(parts_.prior, &PriorPane::priorChanged, this,
            [this] { parts_.report->setReplacementShown(parts_.prior->getPrior() != nullptr); });
}

void ReviewWorkspace::resizeEvent(QResizeEvent* event) {
    Workspace::resizeEvent(event);
    const int chartHeight = std::clamp(height() * 22 / 100, 148, 260);
    parts_.chart->setFixedHeight(chartHeight);
    changes_->setFixedHeight(chartHeight);
}

QWidget* ReviewWorkspace::makeToolBar() {
    auto* bar = new QToolBar(tr("Tools"));
    bar->setIconSize({16, 16});
    const auto add = [&](std::initializer_list<const char*> names) {
        for (const char* name : names) {
            bar->addAction(findChild<QAction*>(name));
            auto* button = qobject_cast<QToolButton*>(bar->widgetForAction(bar->actions().last()));
            button->setAccessibleName(withoutMnemonic(button->defaultAction()->text()));
            button->setPopupMode(QToolButton::InstantPopup);
            button->setFocusPolicy(Qt::NoFocus); // each has its key and its place in a menu
        }
    };
    add({"selectTool", "brushTool", "eraserTool", "polygonTool", "splitTool"});
    bar->addSeparator();
    add({"rulerTool", "angleTool", "arrowTool", "lesionTool"});
    bar->addSeparator();
    add({"undo"});
    bar->addSeparator();
    add({"overlays", "numberingView", "heatMap"});
    bar->addWidget(makeOpacitySlider(parts_.view));
    bar->addSeparator();
    add({"window", "invert", "localContrast", "fit", "compare"});
    auto* gap = new QWidget;
    gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    bar->addWidget(gap);
    add({"preview", "export"});
    return bar;
}

void ReviewWorkspace::showRadiograph(qint64 radiograph, int tooth) {
    parts_.worklist->open(radiograph);
    if (tooth != 0)
        session().select(tooth);
}

bool ReviewWorkspace::eventFilter(QObject* /*watched*/, QEvent* event) {
    return event->type() == QEvent::KeyPress && takeKey(*static_cast<QKeyEvent*>(event));
}

/// Enter closes a polygon, and two digits select a tooth. The lists would otherwise search for what is typed.
bool ReviewWorkspace::takeKey(const QKeyEvent& key) {
    constexpr int patienceMilliseconds = 2000;
    if (key.key() == Qt::Key_Return || key.key() == Qt::Key_Enter) {
        const bool isInReport = parts_.report->isAncestorOf(focusWidget()) && !changes_->hasFocus();
        if (parts_.worklist->isAncestorOf(focusWidget()))
            session().markSelectionImplicit();
        setFocus();
        isInReport ? parts_.report->editCurrentLine() : parts_.view->finishSketch();
        return true;
    }
    if (key.key() < Qt::Key_0 || key.key() > Qt::Key_9)
        return !key.text().isEmpty() && key.text().front().isLetter();
    const int digit = key.key() - Qt::Key_0;
    if (firstDigit_ == 0 || sinceDigit_.hasExpired(patienceMilliseconds)) {
        firstDigit_ = digit;
        sinceDigit_.start();
    } else if (const int site = std::exchange(firstDigit_, 0) * 10 + digit; fdi::isValid(site)) {
        session().selectSite(site);
    } else {
        session().context().showStatus(tr("%1 is not an FDI tooth number.").arg(site));
    }
    return true;
}

} // namespace pantomo
