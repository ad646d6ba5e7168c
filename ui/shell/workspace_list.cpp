#include "ui/shell/workspace_list.h"

#include "ui/agreement/agreement_workspace.h"
#include "ui/caries/caries_workspace.h"
#include "ui/reports/reports_workspace.h"
#include "ui/review/review_workspace.h"
#include "ui/study/study_workspace.h"
#include "ui/training/training_workspace.h"

namespace pantomo {
namespace {

template <class Page>
Workspace* make(AppContext& context) {
    return new Page(context);
}

} // namespace

std::vector<WorkspaceEntry> workspaceList() {
    return {
        {"review", Workspace::tr("Review"), make<ReviewWorkspace>},
        {"study", Workspace::tr("Studies"), make<StudyWorkspace>},
        {"agreement", Workspace::tr("Agreement"), make<AgreementWorkspace>},
        {"reports", Workspace::tr("Reports"), make<ReportsWorkspace>},
        {"training", Workspace::tr("Training"), make<TrainingWorkspace>},
        {"caries", Workspace::tr("Caries"), make<CariesWorkspace>},
    };
}

} // namespace pantomo
