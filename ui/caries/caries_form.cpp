#include "ui/caries/caries_form.h"

#include "core/base/message.h"
#include "ui/common/form_fields.h"
#include "ui/common/theme.h"

#include <QCheckBox>
#include <QLabel>

namespace pantomo {
namespace {
enum SourceChoice { Matched, AllTeeth, Folders };
}

CariesForm::CariesForm(Path project, QWidget* parent)
    : QWidget(parent), project_(std::move(project)), form_(new QFormLayout(this)) {
    form_->setContentsMargins(0, 0, 8, 0);
    form_->setVerticalSpacing(3);
    addTeeth();
    addNetworks();
    addHeading(tr("Settings"));
    const caries::Request usual;
    levels_ = addCount(form_, tr("Grey levels"), "cariesLevels", usual.texture.levels, 2, 256);
    folds_ = addCount(form_, tr("Folds"), "cariesFolds", usual.folds, 3, 20);
    seed_ = addCount(form_, tr("Seed"), "cariesSeed", static_cast<int>(usual.seed));
    setFocusProxy(source_);
    connect(source_, &QComboBox::currentIndexChanged, this, &CariesForm::showSource);
    showSource();
}

void CariesForm::addHeading(const QString& title) {
    QLabel* heading = theme::label(title, theme::Role::Heading);
    heading->setContentsMargins(0, form_->rowCount() > 0 ? 8 : 0, 0, 0);
    form_->addRow(heading);
}

void CariesForm::addTeeth() {
    addHeading(tr("Teeth"));
    source_ = addChoice(form_, tr("From"), "cariesSource",
                        {tr("This project, matched by type"), tr("This project, all teeth"), tr("Two folders")});
    source_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    constexpr auto most = static_cast<int>(caries::mostTrainingTeeth);
    cariousTeeth_ = addCount(form_, tr("Carious teeth"), "cariousTeeth", 0, 0, most);
    cariousTeeth_->setSpecialValueText(tr("All"));
    soundTeeth_ = addCount(form_, tr("Sound teeth"), "soundTeeth", 0, 0, most);
    soundTeeth_->setSpecialValueText(tr("304 for every 229"));
    carious_ = addPath(tr("Carious teeth"), "cariousFolder", tr("A folder of images"));
    sound_ = addPath(tr("Sound teeth"), "soundFolder", tr("A folder of images"));
    pattern_ = addField(form_, tr("Patient"), "patientPattern", new QLineEdit);
    pattern_->setPlaceholderText(tr("Each subfolder"));
    pattern_->setToolTip(
        tr("A regular expression whose first group finds the patient in a file's name, such as ^(.*)_"));
}

void CariesForm::addNetworks() {
    addHeading(tr("Networks and layers"));
    for (const caries::Network& network : caries::networks()) {
        const QString title = toQt(network.title);
        auto* chosen = new QCheckBox(title);
        chosen->setObjectName("use_" + toQt(network.id));
        chosen->setChecked(network.id == "resnet18");
        chosen->setToolTip(network.id == caries::ownEncoder
                               ? tr("The shipped classifier's trunk, or a model of your own")
                           : network.hubName.empty()
                               ? tr("Needs %1.safetensors in the folder of weights").arg(toQt(network.id))
                               : tr("Downloads %1 once: %2 MB").arg(toQt(network.hubName)).arg(network.megabytes));
        chosen->setAccessibleDescription(chosen->toolTip());
        auto* layer = new QComboBox;
        layer->setAccessibleName(tr("Layer of %1").arg(title));
        for (const std::string& name : network.layers)
            layer->addItem(toQt(name));
        layer->setCurrentText(toQt(network.usualLayer));
        layer->setEnabled(chosen->isChecked());
        connect(chosen, &QCheckBox::toggled, layer, &QWidget::setEnabled);
        form_->addRow(chosen, layer);
        networks_.push_back({network.id, chosen, layer});
    }
    encoder_ = addPath(tr("Pantomo model"), "cariesEncoder", tr("The shipped classifier"), false);
    weights_ = addPath(tr("Weights"), "cariesWeights", tr("From Hugging Face"));
}

QLineEdit* CariesForm::addPath(const QString& label, const char* name, const QString& hint, bool folder) {
    QLineEdit* field =
        addField(form_, label, name, makePathField(label, folder ? QString() : tr("Models (*.safetensors)")));
    field->setPlaceholderText(hint);
    return field;
}

void CariesForm::showSource() {
    for (QWidget* field : {cariousTeeth_, soundTeeth_})
        form_->setRowVisible(field, source_->currentIndex() == Matched);
    for (QWidget* field : {carious_, sound_, pattern_})
        form_->setRowVisible(field, source_->currentIndex() == Folders);
}

caries::Source CariesForm::source() const {
    if (source_->currentIndex() != Folders)
        return {.project = project_,
                .matched = source_->currentIndex() == Matched,
                .cariousTeeth = cariousTeeth_->value(),
                .soundTeeth = soundTeeth_->value()};
    if (carious_->text().isEmpty() || sound_->text().isEmpty())
        throw Error("choose a folder of carious teeth and one of sound teeth");
    return {project_, pathFromQt(carious_->text()), pathFromQt(sound_->text()), pattern_->text().toStdString()};
}

caries::Request CariesForm::request() const {
    caries::Request request{.weightsFolder = pathFromQt(weights_->text()),
                            .cache = caries::usualCache(project_),
                            .texture = {levels_->value()},
                            .folds = folds_->value(),
                            .seed = static_cast<std::uint64_t>(seed_->value())};
    for (const auto& [id, chosen, layer] : networks_)
        if (chosen->isChecked())
            request.networks.push_back({id, layer->currentText().toStdString(),
                                        id == caries::ownEncoder ? encoder_->text().toStdString() : ""});
    if (request.networks.empty())
        throw Error("choose at least one network");
    return request;
}

caries::Request CariesForm::scoring(const Path& predictor) const {
    return {.task = caries::Task::Score,
            .cache = caries::usualCache(project_),
            .seed = static_cast<std::uint64_t>(seed_->value()),
            .predictor = predictor};
}

} // namespace pantomo
