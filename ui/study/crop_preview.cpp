#include "ui/study/crop_preview.h"

#include "core/base/ids.h"
#include "core/base/qt/convert.h"
#include "ui/common/app_context.h"
#include "ui/common/form_dialog.h"
#include "ui/common/theme.h"
#include "ui/study/reading_view.h"
#include "ui/study/tooth_picker.h"

#include <QBoxLayout>
#include <QFileDialog>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>

namespace pantomo {

CropPreview::CropPreview(AppContext& context, const Study& study, QWidget* parent)
    : QDialog(parent), context_(context), study_(study), protocol_(study.protocol()), list_(new QListWidget),
      view_(new ReadingView), problem_(theme::label({}, theme::Role::Notice)) {
    setObjectName("cropPreview");
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Preview the cases"));
    list_->setObjectName("previewCases");
    list_->setAccessibleName(tr("Cases"));
    list_->setFixedWidth(170);
    view_->bindKeys(this);
    problem_->setObjectName("problem");
    problem_->setWordWrap(true);
    replace_ = makeButton("replaceCase", tr("&Replace"), [this] { chooseReplacement(); });
    remove_ = makeButton("removeCase", tr("Re&move"), [this] {
        removeCase(study_, cases_.at(list_->currentRow()).code);
        context_.notifyChanged();
        listCases();
    });
    wholeImage_ = makeButton("wholeImage", tr("&Whole image"), [this] { showCase(); });
    wholeImage_->setCheckable(true);

    auto* columns = new QHBoxLayout;
    columns->addWidget(list_);
    columns->addWidget(view_, 1);
    auto* buttons = new QHBoxLayout;
    for (QPushButton* button : {replace_, remove_, wholeImage_})
        buttons->addWidget(button);
    buttons->addStretch();
    buttons->addWidget(makeButton("closePreview", tr("Close"), [this] { accept(); }));
    QLabel* lead =
        theme::label(tr("Replace an image that is unreadable, marks the wrong tooth or shows a name. A case that was "
                        "drawn is replaced by another from the same stratum."),
                     theme::Role::Muted);
    lead->setWordWrap(true);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(lead);
    layout->addLayout(columns, 1);
    layout->addWidget(problem_);
    layout->addLayout(buttons);
    wholeImage_->setVisible(protocol_.view.wholeImage && protocol_.caseUnit == CaseUnit::Tooth);
    resize(920, 640);
    connect(list_, &QListWidget::currentRowChanged, this, &CropPreview::showCase);
    listCases();
}

QPushButton* CropPreview::makeButton(const char* name, const QString& text, const std::function<void()>& action) {
    auto* button = new QPushButton(text, this);
    button->setObjectName(name);
    button->setAutoDefault(false);
    connect(button, &QPushButton::clicked, this, [this, action] {
        try {
            action();
        } catch (const std::exception& error) {
            showProblem(toQt(error.what()));
        }
    });
    return button;
}

void CropPreview::showProblem(const QString& text) {
    problem_->setText(text);
    problem_->setVisible(!text.isEmpty());
}

void CropPreview::listCases() {
    const int previousRow = list_->currentRow();
    cases_.clear();
    list_->clear();
    for (const StudyCase& item : study_.store().cases()) {
        if (protocol_.caseUnit == CaseUnit::Radiograph && !cases_.empty() && cases_.back().image == item.image) {
            list_->item(list_->count() - 1)->setText(toQt(cases_.back().code + " – " + item.code));
        } else {
            cases_.push_back(item);
            list_->addItem(toQt(item.code));
        }
    }
    const int row = std::clamp(previousRow, 0, std::max(0, list_->count() - 1));
    list_->setCurrentRow(row);
    list_->setFocus();
}

void CropPreview::showCase() {
    const int row = list_->currentRow();
    bool isEditable = false;
    try {
        showProblem({});
        if (row >= 0 && row < std::ssize(cases_)) {
            const StudyCase& item = cases_[row];
            const bool isWholeRadiograph = protocol_.caseUnit == CaseUnit::Radiograph;
            if (item.image && (isWholeRadiograph || wholeImage_->isChecked()))
                view_->setWholeImage({study_.store().getImage(*item.image), isWholeRadiograph ? Box() : item.box});
            else
                view_->setCrop(study_.store().crop(item.id));
            requireEditableCases(study_);
            isEditable = !context_.jobs().isRunning(this);
        }
    } catch (const std::exception& error) {
        showProblem(toQt(error.what()));
    }
    replace_->setEnabled(isEditable);
    remove_->setEnabled(isEditable);
}

void CropPreview::chooseReplacement() {
    if (protocol_.sampling.method == SamplingMethod::CropFolder) {
        if (const QString file = QFileDialog::getOpenFileName(this, tr("Choose the new crop")); !file.isEmpty())
            startReplacement(pathFromQt(file));
    } else if (protocol_.sampling.method == SamplingMethod::HandPicked) {
        auto* dialog =
            new FormDialog(tr("Choose the new tooth"), tr("Open a radiograph in the list and select a tooth."), this);
        auto* picker = new ToothPicker(context_, ToothPicker::Mode::Single);
        dialog->form()->addRow(picker);
        dialog->ask([this, picker] {
            const std::vector<ToothPick> picks = picker->getPicks();
            if (picks.empty())
                throw Error("Open a radiograph in the list and select a tooth.");
            startReplacement(picks.front());
        });
    } else {
        startReplacement({});
    }
}

void CropPreview::startReplacement(const CaseChoice& choice) {
    const std::string code = cases_.at(list_->currentRow()).code;
    const auto notice = std::make_shared<QString>();
    replace_->setEnabled(false);
    remove_->setEnabled(false);
    context_.jobs().start(
        {.title = tr("Replacing the case"),
         .owner = this,
         .onFailure = [notice](const QString& cause) { *notice = cause; },
         .onFinished =
             [this, notice] {
                 context_.notifyChanged();
                 const Id selectedCase = cases_.at(list_->currentRow()).id;
                 context_.attempt([this] { listCases(); });
                 if (!std::ranges::contains(cases_, selectedCase, &StudyCase::id))
                     list_->setCurrentRow(list_->count() - 1); // a new radiograph is appended
                 showProblem(*notice);
             }},
        [directory = context_.project().folder(), id = study_.id(), code, choice, notice](const Progress& progress) {
            Project project = Project::open(directory);
            Study study(project, id);
            if (const std::vector<std::string> models = replaceCase(study, code, choice, progress); !models.empty())
                *notice = toQt(message("The model '%1' has no output for the new case %2. Import its table again.",
                                       joined(models), code));
        });
}

} // namespace pantomo
