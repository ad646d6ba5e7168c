#include "core/imaging/mask_image.h"
#include "core/imaging/synthetic/anatomy.h"
#include "core/imaging/synthetic/tooth_shape.h"

#include <map>

namespace pantomo::synth {
namespace {

constexpr double dentineDensity = 0.25;
constexpr double metalDensity = 0.85;

/// Paints one tooth on a sheet of its own, in the tooth's coordinates.
class ToothPainter {
public:
    ToothPainter(Film& film, const PlannedTooth& tooth, Random& random)
        : tooth_(tooth), random_(random), shape_(shapeOf(tooth, random)), unit_(tooth.width / 2, tooth.crownHeight),
          flank_(random.chance(0.5) ? 1 : -1),
          sheet_(
              film.density.size(), [&](Point own) { return film.placement(tooth.toPlan(own)); },
              joined(shape_.crown, moved(shape_.crown, {0, tooth.rootLength})), 60),
          density_(sheet_.of(film.density)), texture_(sheet_.of(film.texture)), bone_(sheet_.of(film.bone)),
          body_(sheet_.fill(shape_.crown)), pulp_(sheet_.fill(shape_.chamber)) {
        for (const Root& root : shape_.roots) {
            body_ = cv::max(body_, sheet_.fill(root.outline));
            pulp_ = cv::max(pulp_, 0.8 * canal(root, 1, root.canalWidth));
        }
    }

    void paint(Drawing& drawing) {
        breakDown();
        paintSocket();
        paintBoneLesions();
        paintTissues();
        paintRootFilling();
        paintRestoration();
        drawing.teeth.push_back({.number = tooth_.number, .mask = maskOf(body_)});
        for (const std::string& condition : tooth_.conditions) {
            const auto own = outlines_.find(condition);
            drawing.lesions.push_back({tooth_.number, condition, maskOf(own == outlines_.end() ? body_ : own->second)});
        }
    }

private:
    Mask maskOf(const cv::Mat& coverage) const { return toMask(coverage > 0.4, sheet_.area().tl()); }

    /// A rough patch of the crown, in half widths towards this tooth's afflicted flank and in heights of the crown.
    cv::Mat patch(Point centre, Point radii, double roughness, double blur) {
        return sheet_.fill(scaled(blob(centre, radii, roughness, random_), {flank_ * unit_.x, unit_.y}), blur);
    }

    cv::Mat canal(const Root& root, double reach, double width) const {
        return sheet_.fill(tube(part(root.axis, 0, reach), {width / 2, width / 2 * (1 - 0.75 * reach)}));
    }

    /// Takes away what decay or fracture has taken.
    void breakDown() {
        decay_ = cv::Mat::zeros(body_.size(), CV_32F);
        if (tooth_.has("root_fragment")) {
            const Curve stump =
                scaled({{-1.6, 1.05}, {-0.7, 1}, {-0.2, 1.2}, {0.3, 1.1}, {0.8, 1.15}, {1.6, 1}}, unit_);
            const Curve lost = joined(path(shaken(stump, 4, random_)), scaled({{2, -1}, {-2, -1}}, unit_));
            body_ = body_.mul(1 - sheet_.fill(lost, 1.5));
        } else if (tooth_.has("coronal_destruction")) {
            const cv::Mat cavity = patch({0.5, 0.3}, {0.75, 0.6}, 0.3, 2.8);
            decay_ = 0.6 * ramp(sheet_.distanceFrom(cavity), 7, 0);
            outlines_["coronal_destruction"] = outlines_["caries"] = body_.mul(cavity + decay_);
            body_ = body_.mul(1 - cavity);
        } else if (tooth_.has("caries")) {
            const double size = random_.uniform(10, 17);
            const Point centre = random_.chance(0.7) ? Point(1 - 0.55 * size / unit_.x, 0.6) : Point(0.2, 0.42);
            const cv::Mat lesion = patch(centre, {size / unit_.x, 0.95 * size / unit_.y}, 0.25, 3);
            outlines_["caries"] = body_.mul(lesion);
            decay_ = random_.uniform(0.55, 0.85) * lesion;
        }
    }

    /// The dark ligament space and the white lamina dura, or the follicle around a buried crown.
    void paintSocket() {
        cv::Mat socket = body_.clone();
        const auto widen = [&](const Curve& outline, double by, double darkness) {
            const cv::Mat space = ramp(sheet_.distanceFrom(sheet_.fill(outline)), by + 1, by - 1);
            cv::Mat gap = sheet_.blurred(space.mul(1 - body_), 0.8);
            density_ -= darkness * gap;
            socket = cv::max(socket, space);
            return gap;
        };
        if (tooth_.has("included_impacted"))
            widen(scaled(shape_.crown, {1, 0.62}), 4.5, 0.06);
        if (tooth_.has("widened_apical_space"))
            outlines_["widened_apical_space"] = widen(tube(part(shape_.roots[0].axis, 0.68, 1), {5, 4.5}), 6, 0.11);
        const cv::Mat distance = sheet_.distanceFrom(socket);
        const cv::Mat ligament = ramp(distance, 2.8, 1.4) - socket;
        const cv::Mat lamina = veins(distance - 4, 2.2);
        const cv::Mat clarity = 0.8 + 0.35 * sheet_.noise({25, 25}, random_);
        texture_ = texture_.mul(1 - 0.6 * socket) + bone_.mul(clarity).mul(0.04 * lamina - 0.055 * ligament);
    }

    void paintBoneLesions() {
        const Point apex = shape_.roots[tooth_.kind == ToothKind::Molar ? random_.below(2) : 0].axis.back();
        const auto region = [&](const char* condition, Point offset, Point radii, double roughness, double blur) {
            return outlines_[condition] = sheet_.fill(blob(apex + offset, radii, roughness, random_), blur);
        };
        if (tooth_.has("periapical_rarefaction")) {
            const double size = random_.uniform(14, 25);
            const double blur = random_.uniform(2.2, 5);
            const cv::Mat hole = region("periapical_rarefaction", {0, 0.25 * size}, {size, size}, 0.13, blur);
            density_ -= random_.uniform(0.085, 0.14) * hole.mul(1 - 0.5 * body_);
            texture_ = texture_.mul(1 - 0.8 * hole);
        }
        if (tooth_.has("idiopathic_osteosclerosis")) {
            const cv::Mat island = region("idiopathic_osteosclerosis", {3, 17}, {18, 20}, 0.3, 1.8);
            density_ += island.mul(0.2 + 0.015 * sheet_.noise({6, 6}, random_));
        }
        if (tooth_.has("trabecular_modification")) {
            const cv::Mat field = region("trabecular_modification", {0, 4}, {38, 34}, 0.2, 6);
            const cv::Mat coarse = sheet_.blurred(veins(sheet_.noise({9, 8}, random_), 0.8), 1);
            density_ += field.mul(1 - 0.7 * body_).mul(0.11 * coarse + 0.02);
        }
    }

    void paintTissues() {
        const bool front = tooth_.kind == ToothKind::Incisor || tooth_.kind == ToothKind::Canine;
        const double bulk = (front ? 0.88 : 1) * random_.uniform(0.92, 1.08);
        // A round root is thickest along its axis, and it displaces bone where the crown displaces only air.
        const cv::Mat thickness = 0.3 + 0.7 * ramp(sheet_.blurred(body_, 6), 0.35, 1);
        const cv::Mat crown = patch({0, 0.4}, {1.6, 0.9}, 0, 14);
        const cv::Mat enamel = sheet_.fill(shape_.crown).mul(1 - sheet_.fill(shape_.dentine, 2));
        cv::Mat tissue = dentineDensity * thickness.mul(0.76 + 0.5 * crown) + (front ? 0.07 : 0.13) * enamel;
        if (!tooth_.has("endodontic_treatment") || tooth_.has("unfilled_root_canal"))
            tissue -= (front ? 0.075 : 0.085) * sheet_.blurred(pulp_, 1.2);
        tissue -= 0.05 * patch({0, 1 + tooth_.rootLength / unit_.y}, {2.5, 0.7}, 0, 12); // the apex thins out
        tissue += 0.009 * sheet_.noise({11, 24}, random_) - 0.05 * sheet_.blurred(bone_, 2);
        density_ += bulk * sheet_.blurred(body_.mul(tissue).mul(1 - decay_), {front ? 1.3 : 0.8, 0.8});
    }

    void paintRootFilling() {
        if (!tooth_.has("endodontic_treatment"))
            return;
        cv::Mat filling = sheet_.fill(shape_.chamber);
        for (const Root& root : shape_.roots) {
            const double reach = tooth_.has("unfilled_root_canal") ? random_.uniform(0.3, 0.55) : 0.97;
            filling = cv::max(filling, canal(root, reach, root.canalWidth + 0.8));
        }
        density_ += random_.uniform(0.2, 0.3) * sheet_.blurred(filling.mul(body_), 1.1);
        outlines_["endodontic_treatment"] = filling.mul(body_);
        if (tooth_.has("metallic_core")) {
            const Curve post = joined({{0, 0.35 * unit_.y}}, part(shape_.roots.back().axis, 0, 0.55));
            const cv::Mat metal =
                cv::max(sheet_.fill(tube(post, {6, 5, 3.8, 2.6})), patch({0, 0.68}, {0.52, 0.36}, 0.06, 0));
            density_ += metalDensity * metal + 0.16 * body_.mul(patch({0, 0.2}, {2, 0.78}, 0, 1)); // under porcelain
            outlines_["metallic_core"] = metal;
        }
    }

    void paintRestoration() {
        const bool sealed = tooth_.has("endodontic_treatment") && !tooth_.has("metallic_core");
        if (tooth_.has("extensive_restoration")) {
            const cv::Mat overhang = patch({0.85, 0.85}, {0.3, 0.14}, 0.2, 0.6);
            const cv::Mat material = cv::max(body_.mul(patch({0.3, 0.32}, {1.15, 0.52}, 0.14, 0.6)), overhang);
            density_ += random_.uniform(0.45, metalDensity) * material;
            outlines_["extensive_restoration"] = material;
        } else if (sealed) {
            density_ += 0.22 * body_.mul(patch({0, 0.45}, {0.46, 0.52}, 0.14, 1.2));
        } else if (tooth_.filling != Filling::None) {
            cv::Mat material = patch({0, 0.2}, {random_.uniform(0.35, 0.62), random_.uniform(0.17, 0.28)}, 0.3, 0.6);
            if (random_.chance(0.4))
                material = cv::max(material, patch({0.7, 0.36}, {0.3, 0.26}, 0.2, 0.6));
            density_ += (tooth_.filling == Filling::Amalgam ? metalDensity : 0.24) * body_.mul(material);
        }
    }

    const PlannedTooth& tooth_;
    Random& random_;
    ToothShape shape_;
    Point unit_;
    double flank_;
    Sheet sheet_;
    cv::Mat density_;
    cv::Mat texture_;
    cv::Mat bone_;
    cv::Mat body_;
    cv::Mat pulp_;
    cv::Mat decay_;
    std::map<std::string, cv::Mat> outlines_;
};

} // namespace

void paintTooth(Film& film, const PlannedTooth& tooth, Random& random, Drawing& drawing) {
    ToothPainter(film, tooth, random).paint(drawing);
}

} // namespace pantomo::synth
