#include "ui/labels/label_import_dialog.h"

#include "core/domain/fdi.h"
#include "core/formats/annotations/annotation_format.h"
#include "core/project/import/labels/class_table.h"
#include "core/project/import/labels/quadrant_check.h"
#include "core/project/storage/condition_store.h"
#include "ui/common/form_dialog.h"
#include "ui/common/import_summary_dialog.h"
#include "ui/common/project_job.h"
#include "ui/common/tr.h"
#include "ui/labels/quadrant_dialog.h"

#include <QDoubleSpinBox>
#include <QHeaderView>
#include <QStyledItemDelegate>
#include <QTableWidget>

namespace pantomo {
namespace {

struct MeaningChoice {
    QString text;
    ClassMeaning meaning;
    bool isNewCondition = false;
};

std::vector<MeaningChoice> listMeaningChoices(const ConditionCatalog& catalog) {
    std::vector<MeaningChoice> choices = {
        {tr("Not mapped")}, {tr("Skip"), {.isSkipped = true}}, {tr("A new condition with this name"), {}, true}};
    for (const Condition& condition : catalog.getConditions())
        choices.push_back({toQt(condition.name), {.condition = condition.id}});
    for (const ToothKind kind : {ToothKind::Natural, ToothKind::Implant, ToothKind::Supernumerary})
        for (const int site : fdi::all())
            choices.push_back({QString("%1  %2").arg(site).arg(toQt(toothDescription(toothId(site, kind)))),
                               {.tooth = toothId(site, kind)}});
    return choices;
}

/// Shows and edits a cell whose value is an index into a list of texts.
class ChoiceDelegate : public QStyledItemDelegate {
public:
    ChoiceDelegate(QStringList texts, QObject* parent) : QStyledItemDelegate(parent), texts_(std::move(texts)) {}

    QWidget* createEditor(QWidget* parent, const QStyleOptionViewItem& /*option*/,
                          const QModelIndex& /*index*/) const override {
        auto* editor = new QComboBox(parent);
        editor->addItems(texts_);
        editor->setMaxVisibleItems(22);
        connect(editor, &QComboBox::activated, this,
                [this, editor] { emit const_cast<ChoiceDelegate*>(this)->commitData(editor); });
        return editor;
    }
    void setEditorData(QWidget* editor, const QModelIndex& index) const override {
        static_cast<QComboBox*>(editor)->setCurrentIndex(index.data(Qt::UserRole).toInt());
    }
    void setModelData(QWidget* editor, QAbstractItemModel* model, const QModelIndex& index) const override {
        model->setData(index, static_cast<QComboBox*>(editor)->currentIndex(), Qt::UserRole);
    }

protected:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override {
        QStyledItemDelegate::initStyleOption(option, index);
        const int choice = index.data(Qt::UserRole).toInt();
        option->features |= QStyleOptionViewItem::HasDisplay;
        option->text = texts_.at(choice) + "  ▾";
        option->font.setBold(choice == 0);
    }

private:
    QStringList texts_;
};

class ClassMappingDialog : public FormDialog {
public:
    ClassMappingDialog(const LabelImport& request, std::shared_ptr<const LabelledSet> set, ConditionCatalog catalog,
                       QWidget* parent)
        : FormDialog(tr("Import labels"),
                     tr("Check what each class means. Shapes of a class that is not mapped are counted and left out. "
                        "NN stands for the tooth number in a class's name."),
                     parent),
          request_(request), set_(std::move(set)), catalog_(std::move(catalog)), choices_(listMeaningChoices(catalog_)),
          table_(new QTableWidget(0, 3)) {
        setObjectName("classMapping");
        numbering_ = addChoice(form(), tr("Tooth &numbers"), "classNumbering", {"FDI", "Universal"});
        images_ = addField(form(), tr("&Image directory"), "imageDirectory", makePathField(tr("Image directory")));
        images_->setPlaceholderText(tr("Only if the images are not where the labels say"));
        if (set_->detections || !request.model.empty()) {
            const std::string model = request.model.empty() ? toUtf8(request.source.stem()) : request.model;
            model_ = addField(form(), tr("&Model name"), "modelName", new QLineEdit(toQt(model)));
            threshold_ = addField(form(), tr("Minimum &score"), "minimumScore", new QDoubleSpinBox);
            threshold_->setRange(0, 1);
            threshold_->setSingleStep(0.05);
            threshold_->setValue(request.minScore);
        }
        createTable();
        fillTable();
        connect(numbering_, &QComboBox::currentIndexChanged, this, [this] { fillTable(); });
        resize(720, 600);
    }

    /// Throws Error if the choices cannot be imported.
    LabelImport getRequest() const {
        LabelImport request = request_;
        request.images = pathFromQt(images_->text());
        request.mapping = {getNumbering()};
        if (model_ != nullptr) {
            request.model = model_->text().trimmed().toStdString();
            request.minScore = threshold_->value();
            if (request.model.empty())
                throw Error("the model needs a name");
        }
        for (int row = 0; row < table_->rowCount(); ++row) {
            const ClassRow& classRow = rows_.at(row);
            const MeaningChoice& choice = choices_.at(table_->item(row, meaningColumn)->data(Qt::UserRole).toUInt());
            if (choice.isNewCondition)
                request.mapping.newConditions[classRow.name] = suggestConditionName(classRow.name);
            else if (choice.meaning != classRow.meaning)
                request.mapping.meanings[classRow.name] = choice.meaning;
        }
        if (const ClassInterpreter interpreter(*set_, catalog_, request.mapping);
            !interpreter.getNumberingError().empty())
            throw Error("%1", interpreter.getNumberingError());
        return request;
    }

private:
    static constexpr int meaningColumn = 2;

    Notation getNumbering() const { return numbering_->currentIndex() == 0 ? Notation::Fdi : Notation::Universal; }

    void createTable() {
        QStringList texts;
        for (const MeaningChoice& choice : choices_)
            texts << choice.text;
        table_->setObjectName("classes");
        table_->setAccessibleName(tr("Classes"));
        table_->setHorizontalHeaderLabels({tr("Class"), tr("Count"), tr("Import as")});
        table_->setItemDelegateForColumn(meaningColumn, new ChoiceDelegate(texts, table_));
        table_->setEditTriggers(QAbstractItemView::AnyKeyPressed | QAbstractItemView::EditKeyPressed);
        table_->setSelectionMode(QAbstractItemView::SingleSelection);
        table_->setTabKeyNavigation(false);
        table_->verticalHeader()->hide();
        table_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
        table_->horizontalHeader()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
        connect(table_, &QTableWidget::cellClicked, this, [this](int row) {
            table_->setCurrentCell(row, meaningColumn);
            table_->editItem(table_->item(row, meaningColumn));
            if (auto* editor = qobject_cast<QComboBox*>(table_->indexWidget(table_->currentIndex())))
                editor->showPopup();
        });
        form()->addRow(table_);
    }

    /// The classes that need a decision come first.
    void fillTable() {
        rows_ = ClassInterpreter(*set_, catalog_, {getNumbering()}).getRows();
        std::ranges::stable_sort(
            rows_, {}, [](const ClassRow& row) { return std::pair(row.count == 0, row.meaning != ClassMeaning()); });
        table_->setRowCount(static_cast<int>(rows_.size()));
        for (int row = 0; row < table_->rowCount(); ++row) {
            auto* name = new QTableWidgetItem(toQt(rows_[row].name));
            auto* count = new QTableWidgetItem(locale().toString(static_cast<qulonglong>(rows_[row].count)));
            count->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
            for (QTableWidgetItem* item : {name, count})
                item->setFlags(item->flags() & ~Qt::ItemIsEditable);
            auto* meaning = new QTableWidgetItem;
            meaning->setData(Qt::UserRole,
                             static_cast<int>(std::ranges::find(choices_, rows_[row].meaning, &MeaningChoice::meaning) -
                                              choices_.begin()));
            table_->setItem(row, 0, name);
            table_->setItem(row, 1, count);
            table_->setItem(row, meaningColumn, meaning);
        }
        table_->setCurrentCell(0, meaningColumn);
    }

    LabelImport request_;
    std::shared_ptr<const LabelledSet> set_;
    ConditionCatalog catalog_;
    std::vector<MeaningChoice> choices_;
    std::vector<ClassRow> rows_;
    QTableWidget* table_;
    QComboBox* numbering_ = nullptr;
    QLineEdit* images_ = nullptr;
    QLineEdit* model_ = nullptr;
    QDoubleSpinBox* threshold_ = nullptr;
};

void importMappedLabels(AppContext& context, QWidget* parent, const LabelImport& request,
                        const std::shared_ptr<const LabelledSet>& set) {
    startProjectJob<ImportSummary>(
        context, tr("Importing labels"), parent,
        [request, set](Project& project, const Progress& progress, const Failed& /*onError*/) {
            return importLabels(project, request, *set, progress, [](const std::string& /*cause*/) {});
        },
        [&context, parent](const ImportSummary& summary) {
            context.notifyChanged();
            showImportSummary(parent, summary);
            if (!listNumberingDoubts(context.project()).empty())
                QObject::connect(parent->findChildren<QDialog*>("importSummary").last(), &QDialog::finished, parent,
                                 [&context, parent] { openQuadrantDialog(context, parent); });
        });
}

} // namespace

void startLabelImport(AppContext& context, QWidget* parent, const LabelImport& request) {
    using SharedSet = std::shared_ptr<const LabelledSet>;
    startProjectJob<SharedSet>(
        context, tr("Reading labels"), parent,
        [request](Project& /*project*/, const Progress& /*progress*/, const Failed& /*onError*/) {
            return std::make_shared<const LabelledSet>(readLabelledSet(request.source, request.dataSet));
        },
        [&context, parent, request](const SharedSet& set) {
            auto* dialog = new ClassMappingDialog(request, set, loadConditionCatalog(context.project()), parent);
            QObject::connect(&context, &AppContext::projectAboutToClose, dialog, &QDialog::reject);
            dialog->ask(
                [&context, parent, dialog, set] { importMappedLabels(context, parent, dialog->getRequest(), set); });
        });
}

} // namespace pantomo
