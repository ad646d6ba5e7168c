#include "ui/training/new_run_dialog.h"

#include "core/base/installation.h"
#include "core/base/qt/convert.h"
#include "ui/common/form_fields.h"
#include "ui/common/keyboard.h"
#include "ui/common/theme.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>

namespace pantomo {
namespace {

QStringList tickedIds(const QList<QCheckBox*>& choices) {
    QStringList ids;
    for (const QCheckBox* box : choices)
        if (box->isChecked())
            ids << box->objectName();
    return ids;
}

} // namespace

NewRunDialog::NewRunDialog(QWidget* parent)
    : QDialog(parent), kind_(new QComboBox), recipe_(new QComboBox), device_(new QComboBox) {
    setWindowTitle(tr("New run"));
    kind_->addItems({tr("Conditions, from labelled teeth"), tr("The segmenter, from corrected teeth")});
    device_->addItem(tr("Processor"), "cpu");
    device_->addItem(tr("NVIDIA graphics card"), "cuda");
    listRecipes();

    auto* form = new QFormLayout(this);
    addField(form, tr("&Train"), "kind", kind_);
    addField(form, tr("&Recipe"), "recipe", recipe_);
    addField(form, tr("&Device"), "device", device_);
    QLabel* note = theme::label(tr("Each crop type is trained with each kind of pretraining, and each condition keeps "
                                   "its best network. ImageNet weights are downloaded once from Hugging Face. The "
                                   "patients' split into training, validation and test is stored in the project."),
                                theme::Role::Muted);
    note->setWordWrap(true);
    const QList<QWidget*> gridOnly = {
        addField(form, tr("Labels"), "layers",
                 choiceRow(layers_, {{"reviewed", tr("Reviewed findings")},
                                     {"imported", tr("Imported labels")},
                                     {"report", tr("Reports")}})),
        addField(form, tr("Crops"), "contexts",
                 choiceRow(crops_, {{"less", tr("Less context")}, {"more", tr("More context")}})),
        addField(form, tr("Starts"), "starts",
                 choiceRow(starts_, {{"none", tr("No pretraining")},
                                     {"imagenet", "ImageNet"},
                                     {"crops", tr("Autoencoder on this project's crops")}})),
        note};
    form->addRow(note);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    theme::setRole(buttons->addButton(tr("&Start"), QDialogButtonBox::AcceptRole), theme::Role::Primary);
    form->addRow(buttons);

    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(recipe_, &QComboBox::activated, this, &NewRunDialog::chooseRecipeFile);
    connect(kind_, &QComboBox::currentIndexChanged, this, [this, gridOnly](int kind) {
        listRecipes();
        for (QWidget* field : gridOnly)
            field->setEnabled(kind == 0);
    });
}

QWidget* NewRunDialog::choiceRow(Choices& choices, const QList<std::pair<const char*, QString>>& entries) {
    auto* row = new QWidget;
    auto* layout = new QHBoxLayout(row);
    layout->setContentsMargins({});
    for (const auto& [id, title] : entries) {
        auto* box = new QCheckBox(title);
        box->setObjectName(id);
        box->setChecked(true);
        connect(box, &QCheckBox::clicked, this, [box, &choices] {
            if (tickedIds(choices).isEmpty())
                box->setChecked(true);
        });
        layout->addWidget(box);
        choices << box;
    }
    layout->addStretch();
    return row;
}

void NewRunDialog::listRecipes() {
    const auto add = [this](const QString& title, const char* file) {
        recipe_->addItem(title, pathToQt(resourcePath("recipes") / file));
    };
    recipe_->clear();
    if (kind_->currentIndex() == 0) {
        add(tr("Laptop: small networks, within an hour"), "laptop.json");
        add(tr("Paper: its exact settings, for a cluster"), "paper.json");
    } else {
        add(tr("Continue the active segmenter"), "segmenter-cycle.json");
    }
    recipe_->addItem(tr("From a file…"));
}

void NewRunDialog::chooseRecipeFile() {
    if (recipe_->currentData().isValid())
        return;
    const QString file = QFileDialog::getOpenFileName(this, tr("Open a recipe"), {}, tr("Recipes (*.json)"));
    if (!file.isEmpty())
        recipe_->insertItem(0, QFileInfo(file).fileName(), file);
    recipe_->setCurrentIndex(0);
}

training::RunSettings NewRunDialog::settings() const {
    const QStringList layers = tickedIds(layers_);
    return {kind_->currentIndex() == 1,
            pathFromQt(recipe_->currentData().toString()),
            tickedIds(crops_).join(',').toStdString(),
            tickedIds(starts_).join(',').toStdString(),
            device_->currentData().toString().toStdString(),
            {layers.contains("reviewed"), layers.contains("imported"), layers.contains("report")}};
}

} // namespace pantomo
