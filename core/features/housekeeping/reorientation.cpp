#include "core/base/message.h"
#include "core/domain/fdi.h"
#include "core/domain/tooth_id.h"
#include "core/features/housekeeping/corrections.h"
#include "core/imaging/radiograph.h"
#include "core/imaging/reorient.h"
#include "core/project/storage/case_masks.h"
#include "core/project/storage/case_worklist.h"
#include "core/project/storage/review_transform.h"

#include <format>
#include <opencv2/core.hpp>
#include <opencv2/imgcodecs.hpp>

namespace pantomo {
namespace {

struct Renumbering {
    bool swapsSides = false;
    bool swapsJaws = false;

    int apply(int tooth) const {
        if (!isToothId(tooth))
            return tooth;
        int site = swapsSides ? fdi::mirrored(siteOf(tooth)) : siteOf(tooth);
        if (swapsJaws) // 1 with 4, 2 with 3, 5 with 8 and 6 with 7
            site = ((fdi::isPermanent(site) ? 5 : 13) - fdi::quadrant(site)) * 10 + fdi::position(site);
        return toothId(site, kindOf(tooth));
    }
};

/// Applies one orientation to the stored geometry of one radiograph.
class GeometryTransformer {
public:
    GeometryTransformer(Project& project, const RadiographRecord& record, const Orientation& orientation)
        : project_(project), database_(project.database()), orientation_(orientation),
          oldSize_(record.width, record.height),
          newSize_(orientation.isTransposed ? cv::Size(record.height, record.width) : oldSize_) {}

    cv::Size getNewSize() const { return newSize_; }
    Box transformBox(const Box& box) const { return reorientBox(box, orientation_, oldSize_); }
    Mask transformMask(const Mask& mask) const { return reorientMask(mask, orientation_, oldSize_); }

    /// Decides from where `teeth` will lie, so that numbers which were anatomically right on a mirrored image stay.
    /// Without teeth on both sides or in both jaws, the flips decide.
    Renumbering chooseRenumbering(const std::vector<Tooth>& teeth) const {
        const auto getSeparation = [&](bool (*isFirstGroup)(int)) -> std::optional<cv::Point2d> {
            std::array<cv::Point3d, 2> sums;
            for (const Tooth& tooth : teeth) {
                const Box box = transformBox(tooth.mask.box());
                sums.at(isFirstGroup(siteOf(tooth.number)) ? 0 : 1) +=
                    cv::Point3d(box.x + box.width / 2.0, box.y + box.height / 2.0, 1);
            }
            if (sums[0].z == 0 || sums[1].z == 0)
                return std::nullopt;
            const cv::Point3d difference = sums[1] / sums[1].z - sums[0] / sums[0].z;
            return cv::Point2d(difference.x, difference.y);
        };
        const auto rightToLeft = getSeparation(fdi::isPatientRight);
        const auto upperToLower = getSeparation(fdi::isUpper);
        if (rightToLeft ? std::abs(rightToLeft->y) > std::abs(rightToLeft->x) : orientation_.isTransposed)
            return {}; // the arches stand on end, so no numbering fits
        return {rightToLeft ? rightToLeft->x < 0 : orientation_.flipsHorizontally,
                upperToLower ? upperToLower->y < 0 : orientation_.flipsVertically && !orientation_.isTransposed};
    }

    /// Call it before the radiograph's size is updated.
    void transformLayer(Id layer) {
        const Analysis analysis = CaseStore(project_).layerTeeth(layer);
        if (analysis.teeth.empty())
            return; // labels without outlines name the teeth anatomically
        for (const Tooth& tooth : analysis.teeth)
            database_.run("UPDATE teeth SET runs = ? WHERE layer = ? AND number = ?", encodeMask(tooth.mask), layer,
                          tooth.number);
        transformPredictions(layer);
        const Renumbering renumbering = chooseRenumbering(analysis.teeth);
        for (const auto& [table, column] :
             {std::pair("teeth", "number"), {"predictions", "tooth"}, {"labels", "tooth"}})
            renumberColumn(table, column, std::format("layer = {}", layer), renumbering);
    }

private:
    static Box readBox(const Statement& row) {
        return {row.smallInteger(1), row.smallInteger(2), row.smallInteger(3), row.smallInteger(4)};
    }

    std::vector<std::uint8_t> encodeMask(const Mask& mask) const {
        return maskToBlob(transformMask(mask), newSize_.width, newSize_.height);
    }

    void transformPredictions(Id layer) {
        std::vector<std::tuple<Id, Box, cv::Mat, std::vector<std::uint8_t>>> rows;
        for (auto row = database_.query("SELECT rowid, heat_x, heat_y, heat_width, heat_height, heat_rows, heat, "
                                        "outline FROM predictions WHERE layer = ?",
                                        layer);
             row.next();) {
            const std::vector<std::uint8_t> strengths(std::from_range, row.blob(6));
            const Bytes outline = row.blob(7);
            rows.emplace_back(
                row.integer(0), strengths.empty() ? readBox(row) : transformBox(readBox(row)),
                strengths.empty()
                    ? cv::Mat()
                    : reorientPixels(cv::Mat(strengths, true).reshape(1, row.smallInteger(5)), orientation_),
                outline.empty() ? std::vector<std::uint8_t>()
                                : encodeMask(maskFromBlob(outline, oldSize_.width, oldSize_.height)));
        }
        for (const auto& [rowId, area, heat, outline] : rows)
            database_.run("UPDATE predictions SET heat_x = ?, heat_y = ?, heat_width = ?, heat_height = ?, "
                          "heat_columns = ?, heat_rows = ?, heat = ?, outline = ? WHERE rowid = ?",
                          area.x, area.y, area.width, area.height, heat.cols, heat.rows, Bytes(heat.data, heat.total()),
                          outline, rowId);
    }

    /// The numbers pass through negative values, since a direct swap would collide in the primary key.
    void renumberColumn(std::string_view table, std::string_view column, const std::string& condition,
                        const Renumbering& renumbering) {
        std::set<int> numbers;
        for (auto row = database_.query(std::format("SELECT {} FROM {} WHERE {}", column, table, condition));
             row.next();)
            numbers.insert(row.smallInteger(0));
        for (const int number : numbers)
            database_.run(std::format("UPDATE {0} SET {1} = ? WHERE {1} = ? AND {2}", table, column, condition),
                          -renumbering.apply(number), number);
        database_.run(std::format("UPDATE {0} SET {1} = -{1} WHERE {2}", table, column, condition));
    }

    Project& project_;
    Database& database_;
    Orientation orientation_;
    cv::Size oldSize_;
    cv::Size newSize_;
};

void reorientThumbnail(WorklistStore worklist, Id radiograph, const Orientation& orientation) {
    std::vector<std::uint8_t> jpeg = worklist.thumbnail(radiograph);
    const cv::Mat pixels = jpeg.empty() ? cv::Mat() : cv::imdecode(jpeg, cv::IMREAD_GRAYSCALE);
    if (!pixels.empty() && cv::imencode(".jpg", reorientPixels(pixels, orientation), jpeg))
        worklist.saveThumbnail(radiograph, jpeg);
}

} // namespace

void reorientRadiograph(Project& project, Id radiograph, const Orientation& orientation) {
    if (orientation.isIdentity())
        return;
    Transaction transaction(project.database());
    CaseStore cases(project);
    const RadiographRecord before = cases.radiograph(radiograph);
    GeometryTransformer transformer(project, before, orientation);
    const Renumbering renumbering =
        transformer.chooseRenumbering(cases.currentOutlines(radiograph).value_or(Analysis()).teeth);
    for (const Layer& layer : cases.layers(radiograph))
        if (layer.kind != LayerKind::Person)
            transformer.transformLayer(layer.id);

    RadiographRecord after = before;
    after.width = transformer.getNewSize().width;
    after.height = transformer.getNewSize().height;
    after.file = getPathWithOrientation(before.file, before.orientation.append(orientation));
    for (Box& area : after.maskedAreas)
        area = transformer.transformBox(area);
    cases.updateImage(after);
    transformReviews(project, radiograph,
                     {before.width, before.height, after.width, after.height,
                      [&](const Mask& mask) { return transformer.transformMask(mask); },
                      [&](double x, double y) { return orientation.transformPoint(x, y, before.width, before.height); },
                      [&](int tooth) { return renumbering.apply(tooth); }});
    reorientThumbnail(WorklistStore(project), radiograph, orientation);
    WorklistStore(project).refresh(radiograph);
    // The file exists under both names until the record is committed.
    writeFile(after.file, readFile(before.file, largestImageFile));
    transaction.commit();
    const Transaction writeLock(project.database());
    if (cases.radiograph(radiograph).file != before.file)
        remove(before.file);
}

} // namespace pantomo
