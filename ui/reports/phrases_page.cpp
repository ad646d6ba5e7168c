#include "ui/reports/phrases_page.h"

#include "core/base/qt/convert.h"
#include "core/features/reports/settings.h"
#include "ui/common/app_context.h"
#include "ui/common/theme.h"
#include "ui/reports/phrase_chart.h"
#include "ui/reports/reports_model.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QInputDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QSpinBox>
#include <QSplitter>
#include <QTreeWidget>

namespace pantomo {
namespace {

constexpr std::size_t mostBars = 27; // as in the paper's figure 8
constexpr std::size_t mostRows = 1000;

} // namespace

PhrasesPage::PhrasesPage(ReportsModel& model)
    : model_(model), chart_(new PhraseChart), threshold_(new QSpinBox), filter_(new QLineEdit), tree_(new QTreeWidget) {
    auto* splitter = new QSplitter;
    splitter->addWidget(chart_);
    splitter->addWidget(makeList());
    splitter->setChildrenCollapsible(false);
    splitter->setSizes({600, 400});
    (new QVBoxLayout(this))->addWidget(splitter);

    connect(&model_, &ReportsModel::changed, this, &PhrasesPage::showGroups);
    connect(filter_, &QLineEdit::textChanged, this, &PhrasesPage::showGroups);
    connect(chart_, &PhraseChart::barClicked, this,
            [this](int index) { tree_->setCurrentItem(tree_->topLevelItem(index)); });
    connect(threshold_, &QSpinBox::valueChanged, this, [this](int threshold) {
        model_.context().attempt([&] {
            auto settings = reports::Settings::of(model_.context().project());
            settings.threshold = threshold;
            settings.save(model_.context().project());
        });
        showGroups();
    });
}

QWidget* PhrasesPage::makeList() {
    threshold_->setObjectName("threshold");
    threshold_->setRange(0, 999999);
    threshold_->setKeyboardTracking(false);
    threshold_->setValue(reports::Settings::of(model_.context().project()).threshold);
    auto* label = new QLabel(tr("Count &above"));
    label->setBuddy(threshold_);
    filter_->setPlaceholderText(tr("Find a phrase"));
    filter_->setAccessibleName(filter_->placeholderText());
    filter_->setClearButtonEnabled(true);
    tree_->setObjectName("phrases");
    tree_->setAccessibleName(tr("Phrases and their variants"));
    tree_->setHeaderLabels({tr("Phrase"), tr("Count"), tr("Condition")});
    tree_->setSelectionMode(QAbstractItemView::ExtendedSelection);
    tree_->setUniformRowHeights(true);
    tree_->header()->setStretchLastSection(false);
    tree_->header()->setSectionResizeMode(0, QHeaderView::Stretch);

    auto* controls = new QHBoxLayout;
    controls->addWidget(filter_, 1);
    controls->addWidget(label);
    controls->addWidget(threshold_);
    auto* list = new QWidget;
    auto* layout = new QVBoxLayout(list);
    layout->setContentsMargins(6, 0, 0, 0);
    layout->addLayout(controls);
    layout->addWidget(tree_, 1);
    layout->addLayout(makeButtons());
    return list;
}

QLayout* PhrasesPage::makeButtons() {
    auto* row = new QHBoxLayout;
    const auto add = [&](const char* name, const QString& text, const QString& tip, int fewest) {
        auto* button = new QPushButton(text);
        button->setObjectName(name);
        button->setToolTip(tip);
        button->setEnabled(false);
        connect(tree_, &QTreeWidget::itemSelectionChanged, button,
                [this, button, fewest] { button->setEnabled(tree_->selectedItems().size() >= fewest); });
        row->addWidget(button);
        return button;
    };
    connect(add("merge", tr("&Merge"), tr("Count the selected phrases as variants of one"), 2), &QPushButton::clicked,
            this, &PhrasesPage::merge);
    QPushButton* mark = add("mark", tr("Mar&k as"), tr("Say which condition the selected phrases mean"), 1);
    mark->setMenu(new QMenu(mark));
    connect(mark->menu(), &QMenu::aboutToShow, this, [this, mark] { fillMarkMenu(mark->menu()); });
    connect(add("promote", tr("&New condition…"),
                tr("Add a condition to the project, and label it by the selected phrases"), 1),
            &QPushButton::clicked, this, &PhrasesPage::promote);
    connect(add("reset", tr("Rese&t"), tr("Let the lexicon decide on the selected phrases again"), 1),
            &QPushButton::clicked, this, [this] {
                if (model_.change([&](reports::Archive& archive) { archive.forgetDecisions(selectedKeys()); }))
                    model_.extract();
            });
    return row;
}

void PhrasesPage::fillMarkMenu(QMenu* menu) {
    menu->clear();
    menu->addAction(tr("Not a condition"), this, [this] { markAs({}); });
    menu->addSeparator();
    for (const Condition& condition : model_.conditions())
        menu->addAction(toQt(condition.name).replace('&', "&&"), this, [this, id = condition.id] { markAs(id); });
}

void PhrasesPage::showGroups() {
    const reports::Overview& overview = model_.overview();
    const std::string wanted = reports::fold(filter_->text().trimmed().toStdString());
    const auto nameOf = [this](const reports::PhraseGroup& group) {
        return group.condition.empty() ? toQt(group.name) : model_.conditionName(group.condition);
    };
    // A search also finds the rare wordings, since those are the ones to merge.
    std::vector<reports::PhraseGroup> groups =
        reports::groupPhrases(overview.phrases, overview.decisions, wanted.empty() ? threshold_->value() : 0);
    std::erase_if(groups, [&](const reports::PhraseGroup& group) {
        const auto matches = [&](const std::string& text) { return reports::fold(text).contains(wanted); };
        return !matches(nameOf(group).toStdString()) &&
               std::ranges::none_of(group.variants, matches, &PhraseCount::text);
    });
    groups.resize(std::min(groups.size(), mostRows));
    if (groups == groups_ && !groups.empty())
        return; // keeps the selection while other work writes to the project
    tree_->clear();
    groups_ = std::move(groups);
    QList<PhraseChart::Bar> bars;
    for (const reports::PhraseGroup& group : groups_) {
        const bool condition = !group.condition.empty();
        auto* item = new QTreeWidgetItem(
            tree_, {nameOf(group), locale().toString(group.count), condition ? tr("yes") : QString()});
        if (condition || group.variants.size() > 1)
            for (const PhraseCount& variant : group.variants)
                new QTreeWidgetItem(item, {toQt(variant.text), locale().toString(variant.count)});
        if (std::cmp_less(bars.size(), mostBars))
            bars.append({nameOf(group), group.count, condition});
    }
    chart_->setBars(bars, wanted.empty()
                              ? tr("No phrase occurs more than %1 times.\nLower “Count above” to see the rarer ones.")
                                    .arg(threshold_->value())
                              : tr("No phrase has these letters."));
}

std::vector<PhraseCount> PhrasesPage::selectedPhrases() const {
    std::vector<PhraseCount> phrases;
    for (QTreeWidgetItem* item : tree_->selectedItems()) {
        QTreeWidgetItem* parent = item->parent();
        const std::vector<PhraseCount>& variants =
            groups_.at(tree_->indexOfTopLevelItem(parent ? parent : item)).variants;
        if (parent)
            phrases.push_back(variants.at(parent->indexOfChild(item)));
        else
            phrases.insert(phrases.end(), variants.begin(), variants.end());
    }
    return phrases;
}

std::vector<std::string> PhrasesPage::selectedKeys() const {
    std::vector<std::string> keys;
    std::ranges::transform(selectedPhrases(), std::back_inserter(keys), &PhraseCount::key);
    return keys;
}

void PhrasesPage::markAs(const std::string& condition) {
    if (model_.change([&](reports::Archive& archive) { archive.mark(selectedKeys(), condition); }))
        model_.extract();
}

void PhrasesPage::merge() {
    if (model_.change([&](reports::Archive& archive) { archive.merge(selectedPhrases()); }))
        model_.extract();
}

void PhrasesPage::promote() {
    const std::vector<std::string> keys = selectedKeys();
    QString name = toQt(selectedPhrases().front().text).toLower();
    name[0] = name[0].toUpper();
    name = QInputDialog::getText(this, tr("New condition"), tr("Its name:"), QLineEdit::Normal, name).trimmed();
    if (!name.isEmpty() && model_.change([&](reports::Archive& archive) { archive.promote(keys, name.toStdString()); }))
        model_.extract();
}

} // namespace pantomo
