#include "ui/common/tr.h"
#include "ui/review/case_view.h"
#include "ui/review/prior_pane.h"
#include "ui/review/review_actions.h"
#include "ui/review/review_icons.h"
#include "ui/review/review_session.h"
#include "ui/review/tooth_chart.h"
#include "ui/review/tooth_panel.h"
#include "ui/review/worklist_panel.h"

#include <QActionGroup>
#include <QMenu>
#include <QSettings>

namespace pantomo {
namespace {

/// A toggle that keeps its state from one start to the next.
void addPreference(const MenuBuilder& menu, const char* name, const QString& text, Qt::Key key,
                   const std::function<void(bool)>& set) {
    const QString setting = QString("review/") + name;
    menu.toggle(name, text, {key}, QSettings().value(setting).toBool(), [setting, set](bool on) {
        QSettings().setValue(setting, on);
        set(on);
    });
}

void addOverlays(const MenuBuilder& menu, const ReviewParts& parts) {
    menu.toggle("overlays", tr("Show &overlays"), {Qt::Key_H}, true, [parts](bool on) {
        parts.view->setOverlays(on);
        parts.tooth->setOverlays(on);
        parts.prior->setOverlays(on);
    });
    addPreference(menu, "numberingView", tr("Tooth num&bering view instead of findings"), Qt::Key_X, [parts](bool on) {
        parts.view->setNumberingView(on);
        parts.prior->setNumberingView(on);
    });
    addPreference(menu, "fill", tr("&Fill the outlines"), Qt::Key_F, [parts](bool on) { parts.view->setFilled(on); });
    addPreference(menu, "heatMap", tr("&Heat map of where the model looked"), Qt::Key_G,
                  [parts](bool on) { parts.tooth->setHeatMap(on); });
    const MenuBuilder notations = menu.submenu(tr("&Notation"));
    auto* group = new QActionGroup(parts.workspace);
    for (const auto& [name, text, notation] : {std::tuple("fdi", tr("&FDI"), Notation::Fdi),
                                               {"universal", tr("&Universal"), Notation::Universal},
                                               {"palmer", tr("&Palmer"), Notation::Palmer}}) {
        QAction* action = notations.add(name, text, {}, [parts, notation] { parts.session->setNotation(notation); });
        group->addAction(action)->setCheckable(true);
        action->setChecked(notation == parts.session->notation());
    }
}

void addWindows(const MenuBuilder& menu, CaseView* view) {
    const MenuBuilder windows = menu.submenu(tr("&Window and level"));
    windows.menu()->menuAction()->setObjectName("window");
    windows.menu()->menuAction()->setIcon(reviewIcon("window"));
    windows.menu()->menuAction()->setIconVisibleInMenu(false);
    const auto preset = [&](const char* name, const QString& text, Qt::Key key, double low, double high) {
        windows.add(name, text, {key}, [=] { view->setDisplayWindow(quantileWindow(view->image(), low, high)); });
    };
    windows.add("firstWindow", tr("As &opened"), {Qt::Key_W}, [view] { view->resetWindow(); });
    preset("teethWindow", tr("&Crowns and restorations"), Qt::Key_F5, 0.45, 1);
    preset("boneWindow", tr("&Bone and apices"), Qt::Key_F6, 0.15, 0.92);
    preset("softWindow", tr("&Sinuses and soft tissue"), Qt::Key_F7, 0.01, 0.6);
    preset("fullWindow", tr("&Full range"), Qt::Key_F8, 0, 1);
    windows.separator();
    constexpr double step = 0.1;
    windows.add("brighter", tr("Brighter"), {Qt::ALT | Qt::Key_Up}, [view] { view->adjustWindow(0, step); });
    windows.add("darker", tr("Darker"), {Qt::ALT | Qt::Key_Down}, [view] { view->adjustWindow(0, -step); });
    windows.add("moreContrast", tr("More contrast"), {Qt::ALT | Qt::Key_Right},
                [view] { view->adjustWindow(step, 0); });
    windows.add("lessContrast", tr("Less contrast"), {Qt::ALT | Qt::Key_Left},
                [view] { view->adjustWindow(-step, 0); });
    menu.toggle("invert", tr("&Invert"), {Qt::Key_I}, false, [view](bool on) { view->setInverted(on); });
    menu.toggle("localContrast", tr("Local &contrast"), {Qt::Key_C}, false,
                [view](bool on) { view->setLocalContrast(on); });
}

void addZoom(const MenuBuilder& menu, CaseView* view) {
    constexpr double factor = 1.4;
    menu.add("zoomIn", tr("Zoom in"), {Qt::Key_Plus, Qt::Key_Equal}, [view] { view->zoomBy(factor); });
    menu.add("zoomOut", tr("Zoom out"), {Qt::Key_Minus}, [view] { view->zoomBy(1 / factor); });
    menu.add("closeUp", tr("&Zoom to the tooth and back"), {Qt::Key_Z}, [view] { view->toggleCloseUp(); });
    menu.add("dentition", tr("Zoom to the &dentition"), {Qt::Key_D}, [view] { view->showDentition(); });
    menu.add("fit", tr("Fi&t"), {Qt::Key_Home}, [view] { view->fit(); });
    menu.add("actualSize", tr("&Actual size, 1:1"), {Qt::Key_End}, [view] { view->showActualSize(); });
    menu.toggle("magnifier", tr("&Magnifier"), {Qt::Key_M}, false, [view](bool on) { view->setMagnifier(on); });
    const MenuBuilder pan = menu.submenu(tr("&Pan"));
    constexpr double step = 80;
    pan.add("panLeft", tr("Left"), {Qt::SHIFT | Qt::Key_Left}, [view] { view->panBy({step, 0}); });
    pan.add("panRight", tr("Right"), {Qt::SHIFT | Qt::Key_Right}, [view] { view->panBy({-step, 0}); });
    pan.add("panUp", tr("Up"), {Qt::SHIFT | Qt::Key_Up}, [view] { view->panBy({0, step}); });
    pan.add("panDown", tr("Down"), {Qt::SHIFT | Qt::Key_Down}, [view] { view->panBy({0, -step}); });
}

} // namespace

QMenu* makeViewMenu(const ReviewParts& parts) {
    const MenuBuilder menu(tr("&View"), parts.workspace);
    addOverlays(menu, parts);
    menu.separator();
    addWindows(menu, parts.view);
    menu.separator();
    addZoom(menu, parts.view);
    menu.separator();
    QAction* compare =
        menu.toggle("compare", tr("&Earlier radiograph side by side"), {Qt::Key_K}, false, [parts](bool on) {
            parts.prior->setComparing(on);
            on ? parts.view->showDentition() : parts.view->fit();
        });
    compare->setEnabled(false);
    QObject::connect(parts.prior, &PriorPane::availabilityChanged, compare, &QAction::setEnabled);
    addPreference(menu, "hideWorklist", tr("Hide the work&list"), Qt::Key_F9,
                  [parts](bool on) { parts.worklist->setHidden(on); });
    addPreference(menu, "hideChart", tr("Hide the tooth chart"), Qt::Key_F4,
                  [parts](bool on) { parts.chart->setHidden(on); });
    menu.toggle("deciduousSites", tr("Always show deciduous sites"), {}, false,
                [parts](bool on) { parts.chart->setDeciduousShown(on); });
    return menu.menu();
}

} // namespace pantomo
