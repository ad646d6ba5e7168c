#include "ui/labels/conditions_dialog.h"

#include "core/base/ids.h"
#include "core/project/storage/condition_store.h"
#include "ui/common/app_context.h"
#include "ui/common/form_dialog.h"
#include "ui/common/tr.h"

#include <QCheckBox>
#include <QColorDialog>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTreeWidget>

namespace pantomo {
namespace {

QIcon makeColourIcon(std::uint32_t colour) {
    QPixmap swatch(14, 14);
    swatch.fill(QColor::fromRgb(colour));
    return swatch;
}

std::vector<std::string> splitAtSemicolons(const QString& text) {
    std::vector<std::string> items;
    for (const QString& item : text.split(';'))
        if (!item.trimmed().isEmpty())
            items.push_back(item.trimmed().toStdString());
    return items;
}

/// Adds `condition` to the project if it has no id, and updates it otherwise.
void openConditionForm(AppContext& context, QWidget* parent, const Condition& condition) {
    auto* dialog =
        new FormDialog(condition.id.empty() ? tr("Add a condition") : tr("Edit a condition"),
                       tr("Labels and verdicts follow a renamed condition. A study keeps the wording that it "
                          "was created with. Separate several aliases or grades with semicolons."),
                       parent);
    dialog->setObjectName("conditionForm");
    QFormLayout* form = dialog->form();
    auto* name = addField(form, tr("&Name"), "conditionName", new QLineEdit(toQt(condition.name)));
    auto* definition =
        addField(form, tr("&Definition"), "conditionDefinition", new QPlainTextEdit(toQt(condition.definition)));
    definition->setTabChangesFocus(true);
    auto* aliases = addField(form, tr("&Aliases in label files"), "conditionAliases",
                             new QLineEdit(toQt(joined(condition.aliases, "; "))));
    aliases->setCursorPosition(0);
    auto* grades = addField(form, tr("&Grades, mildest first"), "conditionGrades",
                            new QLineEdit(toQt(joined(condition.grades, "; "))));
    const auto colour = std::make_shared<std::uint32_t>(condition.colour);
    auto* colourButton = addField(form, tr("&Colour"), "conditionColour", new QPushButton(tr("Choose…")));
    colourButton->setAutoDefault(false);
    colourButton->setIcon(*colour == 0 ? QIcon() : makeColourIcon(*colour));
    QObject::connect(colourButton, &QPushButton::clicked, dialog, [=] {
        if (const QColor chosen = QColorDialog::getColor(QColor::fromRgb(*colour), dialog); chosen.isValid()) {
            *colour = chosen.rgb() & 0xFFFFFF;
            colourButton->setIcon(makeColourIcon(*colour));
        }
    });
    auto* isStudyDefault = new QCheckBox(tr("New &studies ask about it by default"));
    isStudyDefault->setChecked(condition.isStudyDefault);
    form->addRow(QString(), isStudyDefault);
    dialog->resize(600, 380);
    dialog->ask([=, &context] {
        const Condition edited{condition.id,
                               name->text().trimmed().toStdString(),
                               definition->toPlainText().trimmed().toStdString(),
                               splitAtSemicolons(aliases->text()),
                               *colour,
                               splitAtSemicolons(grades->text()),
                               isStudyDefault->isChecked()};
        ConditionStore store(context.project());
        if (edited.id.empty())
            store.add(edited);
        else
            store.update(edited);
        context.notifyChanged();
    });
}

void fillConditionList(QTreeWidget* list, const std::vector<Condition>& conditions) {
    const int previousCount = list->topLevelItemCount();
    const int previousIndex = std::max(0, list->currentIndex().row());
    list->clear();
    for (const Condition& condition : conditions) {
        auto* item = new QTreeWidgetItem(list, {toQt(condition.name), toQt(condition.id), toQt(condition.key),
                                                toQt(condition.definition).simplified()});
        item->setIcon(0, makeColourIcon(condition.colour));
    }
    const bool hasNewCondition = previousCount > 0 && list->topLevelItemCount() > previousCount;
    list->setCurrentItem(list->topLevelItem(hasNewCondition ? list->topLevelItemCount() - 1 : previousIndex));
}

} // namespace

void openConditionsDialog(AppContext& context, QWidget* parent) {
    auto* dialog = new QDialog(parent);
    dialog->setObjectName("conditions");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Conditions"));
    auto* list = new QTreeWidget;
    list->setObjectName("conditionList");
    list->setAccessibleName(dialog->windowTitle());
    list->setRootIsDecorated(false);
    list->setHeaderLabels({tr("Name"), tr("Id"), tr("Study key"), tr("Definition")});
    for (const int column : {0, 1, 2})
        list->header()->setSectionResizeMode(column, QHeaderView::ResizeToContents);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QPushButton* add = buttons->addButton(tr("&Add…"), QDialogButtonBox::ActionRole);
    add->setObjectName("addCondition");
    QPushButton* edit = buttons->addButton(tr("&Edit…"), QDialogButtonBox::ActionRole);
    edit->setObjectName("editCondition");
    edit->setDefault(true);
    auto* layout = new QVBoxLayout(dialog);
    layout->addWidget(list);
    layout->addWidget(buttons);

    const auto refresh = [&context, list] {
        context.attempt([&] { fillConditionList(list, context.project().conditions()); });
    };
    QObject::connect(&context, &AppContext::projectChanged, dialog, refresh);
    QObject::connect(&context, &AppContext::projectAboutToClose, dialog, &QDialog::reject);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(add, &QPushButton::clicked, dialog,
                     [&context, dialog] { openConditionForm(context, dialog, {}); });
    QObject::connect(edit, &QPushButton::clicked, dialog, [&context, dialog, list] {
        context.attempt([&] {
            openConditionForm(context, dialog,
                              context.project().conditions().at(std::max(0, list->currentIndex().row())));
        });
    });
    QObject::connect(list, &QTreeWidget::itemDoubleClicked, edit, &QPushButton::click);
    refresh();
    dialog->resize(1000, 540);
    dialog->open();
}

} // namespace pantomo
