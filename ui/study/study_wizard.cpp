#include "ui/study/study_wizard.h"

#include "core/features/agreement/methods.h"
#include "core/features/agreement/precision.h"
#include "core/features/study/creation.h"
#include "core/features/study/study_events.h"
#include "ui/charts/table_view.h"
#include "ui/common/app_context.h"
#include "ui/common/form_fields.h"
#include "ui/common/theme.h"
#include "ui/study/plan_editor.h"
#include "ui/study/reading_page.h"
#include "ui/study/sampling_page.h"

#include <QCheckBox>
#include <QLabel>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QProgressBar>

namespace pantomo {
namespace {

QWizardPage* titled(const QString& title) {
    auto* page = new QWizardPage;
    page->setTitle(title);
    return page;
}

QPlainTextEdit* nameList() {
    auto* list = new QPlainTextEdit;
    list->setPlaceholderText(StudyWizard::tr("One name a line. Readers can also be added later."));
    list->setTabChangesFocus(true);
    list->setMinimumHeight(60);
    return list;
}

QCheckBox* addSwitch(QFormLayout* form, const QString& text, const char* name, bool on) {
    auto* box = new QCheckBox(text);
    box->setObjectName(name);
    box->setChecked(on);
    form->addRow(QString(), box);
    return box;
}

bool isTaken(const Project& project, const QString& name) {
    return std::ranges::any_of(StudyStore::all(project), [&](const StudyRecord& record) {
        return toQt(record.name).compare(name, Qt::CaseInsensitive) == 0;
    });
}

} // namespace

StudyWizard::StudyWizard(AppContext& context, QWidget* parent)
    : QWizard(parent), context_(context), known_(withKeys(context.project().conditions())),
      sampling_(new SamplingPage(context)), readingPage_(new ReadingPage(context.project())),
      problem_(theme::label({}, theme::Role::Notice)) {
    setObjectName("studyWizard");
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("New study"));
    setWizardStyle(ClassicStyle);
    setButtonText(FinishButton, tr("C&reate"));
    for (QWizardPage* page : std::initializer_list<QWizardPage*>{
             makeConditionsPage(), sampling_, readingPage_, makeReadersPage(), makeAnalysisPage(), makeSummaryPage()})
        addPage(page);
    problem_->setObjectName("problem");
    problem_->setWordWrap(true);
    problem_->setParent(this);
    problem_->hide();
    resize(760, 620);
    connect(this, &QWizard::currentIdChanged, this, [this](int id) {
        context_.jobs().cancel(this);
        problem_->hide();
        if (id == Analysis)
            updateComparison();
        if (id == Summary)
            preview();
    });
}

StudyWizard::~StudyWizard() {
    disconnect(this);
    context_.jobs().cancel(this);
}

bool StudyWizard::isWorking() const {
    return context_.jobs().isRunning(this);
}

QWizardPage* StudyWizard::makeConditionsPage() {
    QWizardPage* page = titled(tr("Name and conditions"));
    auto* form = new QFormLayout(page);
    int number = 1;
    while (isTaken(context_.project(), tr("Study %1").arg(number)))
        ++number;
    name_ = addField(form, tr("N&ame"), "studyName", new QLineEdit(tr("Study %1").arg(number)));
    conditions_ = addField(form, tr("Readers &look for"), "conditions", new QListWidget);
    for (const StudyCondition& condition : known_)
        (new QListWidgetItem(toQt(condition.name), conditions_))
            ->setCheckState(condition.isStudyDefault ? Qt::Checked : Qt::Unchecked);
    return page;
}

QWizardPage* StudyWizard::makeReadersPage() {
    QWizardPage* page = titled(tr("Readers"));
    auto* form = new QFormLayout(page);
    experts_ = addField(form, tr("&Experts"), "experts", nameList());
    students_ = addField(form, tr("&Students"), "students", nameList());
    practice_ = addCount(form, tr("P&ractice cases, with feedback"), "practice", 0);
    repeats_ = addCount(form, tr("&Hidden repeats"), "repeats", 0);
    guide_ = addSwitch(form, tr("Show a &definition and a synthetic example of each condition"), "guide", true);
    toothNumber_ = addSwitch(form, tr("Show the &tooth's number"), "toothNumber", false);
    locked_ =
        addSwitch(form, tr("&Lock the reading mode, so that readers cannot leave it for the results"), "locked", true);
    passphrase_ = addSecret(form, tr("Coordinator's &passphrase"), "passphrase");
    passphraseAgain_ = addSecret(form, tr("A&gain"), "passphraseAgain");
    for (QLineEdit* field : {passphrase_, passphraseAgain_})
        connect(locked_, &QCheckBox::toggled, field, &QWidget::setEnabled);
    return page;
}

QWizardPage* StudyWizard::makeAnalysisPage() {
    QWizardPage* page = titled(tr("Analysis"));
    QLabel* lead =
        theme::label(tr("The reference is the majority of the experts, and each expert is scored against the "
                        "others. A single expert is the reference alone. These choices freeze at the first answer; "
                        "later changes are logged as amendments."),
                     theme::Role::Muted);
    lead->setWordWrap(true);
    plan_ = new PlanEditor({.primary = PrimaryComparison()}, Protocol().minimumCompletion);
    auto* layout = new QVBoxLayout(page);
    layout->addWidget(lead);
    layout->addWidget(plan_);
    return page;
}

QWizardPage* StudyWizard::makeSummaryPage() {
    QWizardPage* page = titled(tr("What to expect"));
    summary_ = new QPlainTextEdit;
    summary_->setObjectName("summary");
    summary_->setAccessibleName(tr("Cases and shortfalls"));
    summary_->setReadOnly(true);
    summary_->setTabChangesFocus(true);
    precision_ = new ResultTableView;
    precision_->setObjectName("precisionTable");
    progress_ = new QProgressBar;
    progress_->setAccessibleName(tr("Progress"));
    connect(&context_.jobs(), &Jobs::progressChanged, progress_, [this](const QString& title, int done, int total) {
        progress_->setFormat(title);
        progress_->setMaximum(std::max(total, 1));
        progress_->setValue(done);
    });
    auto* layout = new QVBoxLayout(page);
    layout->addWidget(summary_, 2);
    layout->addWidget(precision_, 3);
    layout->addWidget(progress_);
    return page;
}

StudyDesign StudyWizard::design() const {
    StudyDesign design;
    Protocol& protocol = design.protocol;
    protocol.name = name_->text().trimmed().toStdString();
    for (int row = 0; row < conditions_->count(); ++row)
        if (conditions_->item(row)->checkState() == Qt::Checked)
            protocol.conditions.push_back(known_[row]);
    protocol.practice = practice_->value();
    protocol.repeats = repeats_->value();
    protocol.view = {toothNumber_->isChecked(), guide_->isChecked()};
    protocol.plan = plan_->plan();
    protocol.minimumCompletion = plan_->getMinimumCompletion();
    sampling_->fill(design);
    readingPage_->fillDesign(design);
    if (locked_->isChecked())
        design.passphrase = passphrase_->text().toStdString();
    return design;
}

std::vector<Rater> StudyWizard::people() const {
    std::vector<Rater> people;
    for (const auto& [list, group] : {std::pair(experts_, Group::Expert), {students_, Group::Student}})
        for (const QString& line : list->toPlainText().split('\n'))
            if (!line.trimmed().isEmpty())
                people.push_back({line.trimmed().toStdString(), group});
    return people;
}

QString StudyWizard::problemOnPage() const {
    const StudyDesign planned = design();
    if (currentId() == Conditions && planned.protocol.name.empty())
        return tr("The study needs a name.");
    if (currentId() == Conditions && isTaken(context_.project(), name_->text().trimmed()))
        return tr("The project already has a study of this name.");
    if (currentId() == Conditions && planned.protocol.conditions.empty())
        return tr("Tick at least one condition.");
    if (currentId() == Readers && locked_->isChecked() && planned.passphrase.empty())
        return tr("Choose a passphrase, or switch the lock off.");
    if (currentId() == Readers && locked_->isChecked() && passphrase_->text() != passphraseAgain_->text())
        return tr("The two passphrases differ.");
    if (currentId() == Models && !readingPage_->findProblem().isEmpty())
        return readingPage_->findProblem();
    try {
        if (currentId() == Models || currentId() == Analysis) {
            Protocol checked = planned.protocol;
            if (currentId() == Models)
                checked.plan = {};
            validate(checked);
        }
    } catch (const Error& error) {
        return toQt(error.what());
    }
    return {};
}

bool StudyWizard::validateCurrentPage() {
    const QString problem = problemOnPage();
    showProblem(problem);
    return problem.isEmpty();
}

void StudyWizard::showProblem(const QString& text) {
    if (problem_->parentWidget() != currentPage())
        currentPage()->layout()->addWidget(problem_);
    problem_->setText(text);
    problem_->setVisible(!text.isEmpty());
}

void StudyWizard::updateComparison() {
    const Protocol protocol = design().protocol;
    std::vector<Rater> raters;
    std::vector<std::string> key = {std::to_string(protocol.confidenceLevels)};
    raters.reserve(protocol.models.size() + 2 * protocol.arms.size());
    for (const std::string& model : protocol.models)
        raters.push_back({model, Group::Model});
    for (const Group group : {Group::Student, Group::Expert})
        for (const Arm& arm : protocol.readsArms(group) ? protocol.arms : std::vector<Arm>())
            raters.push_back({{}, group, false, false, arm.name});
    for (const Rater& rater : raters)
        key.push_back(rater.name + rater.arm);
    if (std::exchange(comparisonKey_, key) == key)
        return;
    AnalysisPlan plan{.primary = makeDefaultPrimary(protocol)};
    namePrimaryModel(plan, protocol.models);
    plan_->setComparison(raters, plan.primary);
}

void StudyWizard::startDesignJob(const QString& key, const QString& title, DesignTask task,
                                 std::function<void()> onSuccess) {
    context_.jobs().cancel(this);
    showProblem({});
    progress_->show();
    context_.jobs().start({.title = title,
                           .owner = this,
                           .key = key,
                           .onSuccess = std::move(onSuccess),
                           .onFailure = [this](const QString& cause) { showProblem(cause); },
                           .onFinished = [this] { progress_->setVisible(isWorking()); }},
                          [directory = context_.project().folder(), planned = design(),
                           table = readingPage_->getModelTable(), task = std::move(task)](const Progress& progress) {
                              Project project = Project::open(directory);
                              StudyDesign complete = planned;
                              if (!table.file.empty())
                                  complete.modelTables.push_back(
                                      readModelTable(project, table.file, table.name, table.threshold));
                              task(project, complete, progress);
                          });
}

void StudyWizard::preview() {
    summary_->clear();
    precision_->setTable({});
    const auto found = std::make_shared<std::pair<QStringList, ResultTable>>();
    const auto draw = [found, readers = people()](Project& project, const StudyDesign& planned,
                                                  const Progress& progress) {
        const Selection selection = drawCases(project, planned, progress);
        const Protocol protocol = completeProtocol(project, planned, selection);
        QStringList& lines = found->first;
        lines << tr("Cases: %1.").arg(selection.cases.size()) + ' ' + toQt(describeSampling(protocol));
        for (const LogEvent& note : protocol.notes)
            lines << toQt(describeStudyEvent(note));
        for (const ModelTable& table : planned.modelTables)
            lines << QString() << toQt(table.name) << toQt(table.summary.formatText()).trimmed();
        if (!selection.shortfalls.empty())
            lines << QString() << tr("Shortfalls:");
        for (const LogEvent& shortfall : selection.shortfalls)
            lines << toQt(describeStudyEvent(shortfall));
        const SimulatedDesign similar = designLike(selection, readers);
        found->second =
            precisionTable(similar, expectPrecision(similar, getExpectedPlan(planned.protocol, readers), progress));
    };
    startDesignJob("preview", tr("Drawing the cases and simulating the study"), draw, [this, found] {
        summary_->setPlainText(found->first.join('\n'));
        precision_->setTable(found->second);
    });
}

void StudyWizard::accept() {
    if (context_.jobs().isRunning(this, "create"))
        return;
    updateComparison();
    const auto study = std::make_shared<Id>();
    const auto create = [study, readers = people()](Project& project, const StudyDesign& planned,
                                                    const Progress& progress) {
        *study = createStudy(project, planned, readers, progress).id();
    };
    startDesignJob("create", tr("Creating the study"), create, [this, study] {
        QWizard::accept();
        emit created(*study);
    });
}

} // namespace pantomo
