#pragma once

#include "core/domain/tooth_id.h"
#include "core/features/review/accounts.h"
#include "core/features/review/case_document.h"
#include "core/features/review/reliability_index.h"
#include "ui/viewer/image_cache.h"

namespace pantomo {

class AppContext;

/// What the panels of the Review workspace share: the open case, its image, the selected finding and the reader's
/// preferences. Panels listen to it and change things only through it. GUI thread only.
class ReviewSession : public QObject {
    Q_OBJECT

public:
    explicit ReviewSession(AppContext& context, QObject* parent = nullptr);

    AppContext& context() const { return context_; }
    const std::vector<Condition>& conditions() const { return conditions_; }
    std::string conditionName(std::string_view id) const;

    /// Shows a radiograph, and has it analysed if it never was.
    void open(Id radiograph, const std::vector<Id>& likelyNext = {});
    /// Null until a radiograph is open, and after the open one has been removed from the project.
    CaseDocument* document() const { return document_.get(); }
    /// Empty until it is decoded.
    const Radiograph& image() const { return image_; }
    const ImageCache& images() const { return images_; }

    /// The tooth is a tooth id, which may be an empty site, or 0.
    const Finding& selection() const { return selection_; }
    /// Without a condition, the tooth's first unreviewed finding is selected.
    void select(int tooth, std::string condition = {});
    /// False while the selection is the one that opening the radiograph made, or the worklist was used after it.
    bool isSelectionExplicit() const { return isSelectionExplicit_; }
    void markSelectionImplicit() { isSelectionExplicit_ = false; }
    /// The selected tooth, or null for an empty site.
    const Tooth* selectedTooth() const;
    /// What can be judged on the selected tooth or site, in the project's order of conditions.
    std::vector<std::string> selectableConditions() const;
    /// The id of the model that made `prediction`.
    std::string getPredictorId(const Prediction& prediction) const;
    /// Empty if that model is not installed.
    std::optional<ConditionReliability> findReliability(const Prediction& prediction);
    /// Selects what stands in a site, and on a second call what else does.
    void selectSite(int site);
    /// To the viewer's left (-1) or right (1).
    void stepAlongArch(int direction);
    void stepToJaw(bool upper);

    /// The number of the selected annotation, or 0. Selecting a tooth clears it.
    int getSelectedAnnotation() const { return selectedAnnotation_; }
    void selectAnnotation(int number);

    std::vector<Finding> unreviewed() const;
    /// False if there is none.
    bool selectNextUnreviewed();

    /// Runs a change on the open case and tells everybody, or shows why it failed and returns false.
    bool change(const std::function<void(CaseDocument&)>& action);
    /// The same for a form, which shows the cause itself: throws what `action` throws.
    void changeOrThrow(const std::function<void(CaseDocument&)>& action);
    /// Of the selected finding. No value takes the verdict back.
    void setVerdict(std::optional<Verdict> verdict);
    void confirmEmptySites();

    const QString& reader() const { return reader_; }
    /// Until then the reader has the login name.
    static bool hasNamedReader();
    /// For a project without accounts. Unless it is the `samePerson`, the new reader starts with a layer of their own.
    void setReader(const QString& name, bool samePerson);

    /// Empty unless the reader has logged in.
    const std::optional<Account>& getAccount() const { return account_; }
    /// Whether the project has accounts and nobody is logged in. Nothing can be changed then.
    bool needsLogin() const { return hasAccounts_ && !account_; }
    /// Throws Error if the name or the passphrase is wrong.
    void logIn(const QString& name, const QString& passphrase);
    void logOut();

    Notation notation() const { return notation_; }
    void setNotation(Notation notation);
    bool isUnaided() const { return unaided_; }
    void setUnaided(bool unaided);

signals:
    /// Another radiograph, the same one flipped or rotated, or none.
    void opened();
    void imageChanged();
    void imageFailed(const QString& cause);
    /// The case, or how it is to be shown. It also follows opened().
    void changed();
    /// It also follows changed().
    void selectionChanged();
    /// A change was refused because needsLogin().
    void loginRequired();

private:
    void load(Id radiograph);
    void showOpenedCase(const std::vector<Path>& likelyNext);
    void reload();
    void announce();
    void updateSelection(int tooth, std::string condition);
    void switchReader(const QString& name);
    std::vector<int> teethInSite(int site) const;

    AppContext& context_;
    std::vector<Condition> conditions_;
    std::unique_ptr<CaseDocument> document_;
    Path imageFile_;
    Radiograph image_;
    ImageCache images_;
    ReliabilityIndex reliabilityIndex_;
    Finding selection_;
    bool isSelectionExplicit_ = false;
    int selectedAnnotation_ = 0;
    QString reader_;
    std::optional<Account> account_;
    bool hasAccounts_;
    Notation notation_;
    bool unaided_;
};

} // namespace pantomo
