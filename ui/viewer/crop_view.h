#pragma once

#include "core/domain/mask.h"
#include "ui/viewer/image_view.h"

namespace pantomo {

struct Crop;

/// A case's crop, with brackets outside the corners of the tooth that it is about, where they hide nothing of it.
class CropView : public ImageView {
    Q_OBJECT

public:
    explicit CropView(QWidget* parent = nullptr);

    /// Starts from the same zoom and contrast for every case. Throws Error if the image is damaged.
    void setCrop(const Crop& crop);
    /// The keys of keyHelp() work while `owner` or one of its children has the focus.
    void bindKeys(QWidget* owner);
    static QString keyHelp();

protected:
    void paintOverlay(QPainter& painter) override;

private:
    Box target_;
    bool marked_ = true;
};

} // namespace pantomo
