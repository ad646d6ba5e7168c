#pragma once

#include "tests/support/project/sample_case.h"
#include "ui/common/app_context.h"
#include "ui/review/case_view.h"
#include "ui/review/review_session.h"
#include "ui/review/review_workspace.h"

namespace pantomo::test {

/// The Review workspace, shown and active on a SampleProject, to be driven by keys and the pointer.
class ReviewWindow {
public:
    explicit ReviewWindow(int cases = 1);

    /// Keys as in a menu, with spaces between them: "3 6 Ctrl+Z". They go to the widget that has the focus.
    void press(const QString& keys);
    /// With the left button, through points of the image.
    void drag(const QList<QPointF>& points);
    void click(QPointF point) { drag({point}); }
    void waitForImage();
    /// Gives all radiographs one patient and names the reader, so that their reports can be signed.
    void setPatient();
    /// Destroys the workspace, as quitting does, and makes a new one.
    void reopen();

    template <class T>
    T& child(const char* name) const {
        return *workspace_->findChild<T*>(name);
    }
    ReviewWorkspace& workspace() const { return *workspace_; }
    ReviewSession& session() const { return workspace_->session(); }
    const CaseDocument& document() const { return *session().document(); }
    CaseView& view() const { return child<CaseView>("caseView"); }
    /// The reader's layer as another program finds it on disk.
    Review saved();

    SampleProject sample;
    AppContext context;
    QStringList errors;
    QString status;

private:
    std::unique_ptr<ReviewWorkspace> workspace_;
};

} // namespace pantomo::test
