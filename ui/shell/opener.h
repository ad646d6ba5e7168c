#pragma once

#include "core/base/files.h"

#include <QObject>
#include <memory>
#include <vector>

namespace pantomo {

class AppContext;

/// Opens whatever the user names or drops: a project, radiographs or folders of them.
class Opener : public QObject {
    Q_OBJECT

public:
    Opener(AppContext& context, QObject* parent);

    /// Radiographs go into the open project. With none open, or only the demo, they go into personalProject(), so
    /// that no work is ever unsaved and real images never mix with drawn ones.
    void open(const std::vector<Path>& paths);
    void createProject(const Path& folder);
    /// The first time, this makes the demo project in the background. Later it opens it as the user left it.
    void openDemo();

    static Path personalProject();
    static QStringList recentProjects();

signals:
    /// The total is 0 when the demo is not being made.
    void demoProgressed(int done, int total);

private:
    void importAll(const std::vector<Path>& paths);
    void rememberProject();

    AppContext& context_;
    std::weak_ptr<const void> makingDemo_; ///< lives as long as that job
};

} // namespace pantomo
