#include "core/project/storage/study_masking.h"

#include "core/imaging/mask_image.h"
#include "core/imaging/radiograph.h"
#include "core/imaging/reorient.h"
#include "core/project/storage/study_store.h"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

namespace pantomo {
namespace {

/// Applies the masked areas of one radiograph to images that were cut from it, possibly in another orientation.
class StudyImageMasker {
public:
    explicit StudyImageMasker(const RadiographRecord& record)
        : radiograph_(loadRadiograph(record.file).pixels), mask_(radiograph_.size(), CV_8U, cv::Scalar(0)) {
        for (const Box& area : record.maskedAreas)
            mask_(toRect(area) & cv::Rect({}, mask_.size())).setTo(1);
    }

    /// `origin` is the image's position in the radiograph, if that is known. Returns whether `image.png` has changed.
    bool maskImage(Crop& image, std::optional<cv::Point> origin) const {
        const cv::Mat original = image.png.empty() ? cv::Mat() : cv::imdecode(image.png, cv::IMREAD_ANYDEPTH);
        if (original.empty())
            return false;
        const cv::Rect area(origin.value_or(cv::Point()), original.size());
        const bool isLocated = origin && (area & cv::Rect({}, mask_.size())) == area;
        double darkestValue = 0;
        cv::minMaxLoc(original, &darkestValue);
        cv::Mat masked = original.clone();
        masked.setTo(darkestValue, isLocated ? mask_(area) : findMask(original, toRect(image.target)));
        return cv::norm(masked, original, cv::NORM_INF) > 0 && cv::imencode(".png", masked, image.png);
    }

private:
    /// Locates `pixels` by the correlation of `target`, or of their centre, since their margins may be blanked.
    cv::Mat findMask(const cv::Mat& pixels, cv::Rect target) const {
        constexpr double minCorrelation = 0.9;
        constexpr double exactCorrelation = 0.9999;
        constexpr int orientationCount = 8;
        target &= cv::Rect({}, pixels.size());
        if (target.empty())
            target = {pixels.cols / 4, pixels.rows / 4, (pixels.cols + 1) / 2, (pixels.rows + 1) / 2};
        cv::Mat pattern;
        pixels(target).convertTo(pattern, CV_32F);
        cv::Mat bestMask(pixels.size(), CV_8U, cv::Scalar(1));
        if (cv::countNonZero(pattern != pattern.at<float>(0)) == 0) // a constant pattern correlates everywhere
            return bestMask;
        double bestCorrelation = minCorrelation;
        for (int code = 0; code < orientationCount && bestCorrelation < exactCorrelation; ++code) {
            const Orientation orientation = Orientation::fromCode(code);
            cv::Mat source;
            reorientPixels(radiograph_, orientation).convertTo(source, CV_32F);
            if (source.cols < pixels.cols || source.rows < pixels.rows)
                continue;
            cv::Mat correlations;
            cv::matchTemplate(source(cv::Rect(target.tl(), source.size() - pixels.size() + target.size())), pattern,
                              correlations, cv::TM_CCOEFF_NORMED);
            double correlation = 0;
            cv::Point origin;
            cv::minMaxLoc(correlations, nullptr, &correlation, nullptr, &origin);
            if (correlation > bestCorrelation) {
                bestCorrelation = correlation;
                bestMask = reorientPixels(mask_, orientation)(cv::Rect(origin, pixels.size()));
            }
        }
        return bestMask;
    }

    cv::Mat radiograph_;
    cv::Mat mask_;
};

} // namespace

void maskStudyImages(Project& project, const RadiographRecord& record) {
    Database& database = project.database();
    if (record.maskedAreas.empty() || !database.integer("SELECT 1 FROM study_cases WHERE radiograph = ?", record.id))
        return;
    const StudyImageMasker masker(record);
    for (const StudyRecord& study : StudyStore::all(project)) {
        StudyStore store(project, study.id);
        std::set<Id> visitedImages;
        std::vector<LogEvent> codes;
        for (const StudyCase& item : store.cases()) {
            if (item.radiograph != record.id)
                continue;
            const bool isBoxValid =
                !item.box.empty() && database.integer("SELECT 1 FROM study_cases c JOIN radiographs r ON r.id = "
                                                      "c.radiograph WHERE c.id = ? AND c.radiograph_file = r.file",
                                                      item.id);
            Crop crop = store.crop(item.id);
            const cv::Point origin(std::max(0, item.box.x) - crop.target.x, std::max(0, item.box.y) - crop.target.y);
            bool isChanged = masker.maskImage(crop, isBoxValid ? std::optional(origin) : std::nullopt);
            if (isChanged)
                database.run("UPDATE study_crops SET png = ? WHERE study_case = ?", Bytes(crop.png), item.id);
            if (item.image && visitedImages.insert(*item.image).second) {
                Crop whole{store.getImage(*item.image), {}};
                if (masker.maskImage(whole, isBoxValid ? std::optional(cv::Point()) : std::nullopt)) {
                    database.run("UPDATE study_images SET png = ? WHERE id = ?", Bytes(whole.png), *item.image);
                    isChanged = true;
                }
            }
            if (isChanged)
                codes.push_back(makeArgument(item.code));
        }
        if (!codes.empty())
            store.log(LogKind::Note, makeEvent("case_masked", makeList(std::move(codes))));
    }
}

} // namespace pantomo
