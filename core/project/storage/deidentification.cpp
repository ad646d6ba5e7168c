#include "core/project/storage/deidentification.h"

#include "core/base/message.h"
#include "core/imaging/mask_image.h"

namespace pantomo {

std::string getWithheldReason() {
    return message("The file declares burned-in text, so the image is withheld from de-identified outputs until it "
                   "has been checked or masked.");
}

Radiograph loadDeidentifiedRadiograph(const RadiographRecord& record) {
    if (record.isWithheld())
        throw Error("%1", getWithheldReason());
    Radiograph radiograph = loadRadiograph(record.file);
    radiograph.exposure = {};
    if (record.maskedAreas.empty())
        return radiograph;
    const double darkestValue = automaticWindow(radiograph.pixels).low;
    for (const Box& area : record.maskedAreas)
        if (const cv::Rect inside = toRect(area) & cv::Rect({}, radiograph.pixels.size()); !inside.empty())
            radiograph.pixels(inside).setTo(darkestValue);
    return radiograph;
}

} // namespace pantomo
