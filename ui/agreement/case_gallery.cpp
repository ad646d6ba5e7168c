#include "ui/agreement/case_gallery.h"

#include "core/base/message.h"
#include "core/base/qt/convert.h"
#include "core/features/agreement/tables.h"
#include "ui/charts/table_view.h"
#include "ui/common/app_context.h"
#include "ui/common/theme.h"
#include "ui/viewer/crop_view.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <QTableView>

namespace pantomo {

CaseGallery::CaseGallery(AppContext& context, Id study, Results results, const CaseQuery& query, Audience audience,
                         QWidget* parent)
    : QDialog(parent), context_(context), study_(context.project(), study),
      results_(std::make_unique<Results>(std::move(results))), query_(query), audience_(audience),
      cases_(study_.store().cases()), found_(findCases(*results_, query)), list_(new ResultTableView),
      crop_(new CropView), answers_(new ResultTableView) {
    std::erase_if(cases_, [](const StudyCase& item) { return item.practice; });
    setObjectName("caseGallery");
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(toQt(describe(*results_, query)));
    list_->setObjectName("galleryCases");
    list_->view()->setSelectionBehavior(QAbstractItemView::SelectRows);
    answers_->setObjectName("galleryAnswers");
    crop_->bindKeys(this);
    crop_->setPlaceholder(found_.empty() ? tr("There are no such cases.") : tr("This study has no images."));

    auto* side = new QVBoxLayout;
    side->addWidget(answers_, 1);
    if (audience == Audience::Coordinator && !found_.empty() && cases_.front().radiograph)
        side->addWidget(makeRadiographButton());
    auto* columns = new QHBoxLayout;
    columns->addWidget(list_, 4);
    columns->addWidget(crop_, 6);
    columns->addLayout(side, 4);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(theme::label(windowTitle(), theme::Role::Heading));
    layout->addLayout(columns, 1);
    layout->addWidget(theme::label(tr("↑ ↓ next case · %1 · Esc close").arg(CropView::keyHelp()), theme::Role::Muted));
    resize(1280, 660);

    list_->setTable(tables::caseList(*results_, found_));
    list_->setNotesVisible(true);
    answers_->setNotesVisible(true);
    connect(list_->view()->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &CaseGallery::showCase);
    list_->view()->selectRow(0);
    list_->setFocus();
}

CaseGallery::~CaseGallery() = default;

QWidget* CaseGallery::makeRadiographButton() {
    auto* button = new QPushButton(tr("Show the whole &radiograph"));
    button->setObjectName("showRadiograph");
    button->setAutoDefault(false);
    connect(button, &QPushButton::clicked, this, [this] {
        if (const StudyCase& item = cases_[current()->item]; item.radiograph) {
            accept();
            emit context_.reviewRequested(*item.radiograph, item.tooth);
        }
    });
    return button;
}

const FoundCase* CaseGallery::current() const {
    return found_.empty() ? nullptr : &found_[std::max(0, list_->view()->currentIndex().row())];
}

void CaseGallery::showCase() {
    context_.attempt([&] {
        const StudyCase& item = cases_[current()->item];
        crop_->setCrop(study_.store().crop(item.id));
        ResultTable answers =
            tables::caseAnswers(*results_, *current(),
                                audience_ == Audience::Student ? std::optional(query_.raters.front()) : std::nullopt);
        if (item.tooth != 0)
            answers.addNote(tr("Tooth %1.").arg(item.tooth).toStdString());
        if (const std::string& definition = results_->protocol.conditions[current()->condition].definition;
            !definition.empty())
            answers.addNote(message("Definition: %1", definition));
        answers_->setTable(std::move(answers));
    });
}

} // namespace pantomo
