#include "core/features/review/export/case_writer.h"

#include "core/base/message.h"
#include "core/base/qt/convert.h"
#include "core/features/review/case_pictures.h"
#include "core/features/review/export/dicom_objects.h"
#include "core/features/review/export/tooth_table.h"
#include "core/features/review/report_pdf.h"
#include "core/formats/annotations/annotation_format.h"
#include "core/imaging/crop.h"
#include "core/imaging/mask_image.h"
#include "core/imaging/overlay/image_encoding.h"
#include "core/imaging/png_file.h"
#include "core/project/storage/deidentification.h"

#include <QPainter>
#include <opencv2/core.hpp>

namespace pantomo {
namespace {

/// What all writers share: the output's origin, the rules for skipping a radiograph, and its exported pixels.
class WriterBase : public CaseWriter {
public:
    WriterBase(Project& project, const CaseExport& request, std::string outputKind)
        : request_(request), isSynthetic_(project.isSynthetic()),
          origin_{std::move(outputKind), project.getUuid(),
                  isIdentified(request) ? Privacy::Identified : Privacy::DeIdentified} {}

    std::string getSkipReason(const ExportedCase& exported) const override {
        if (!isIdentified(request_) && exported.document.record().isWithheld())
            return getWithheldReason();
        return exported.analysis.teeth.empty() ? message("it has no teeth") : std::string();
    }

protected:
    /// Other tools expect 16 bits to be used in full, so the values are spread over them.
    cv::Mat loadPixels(const ExportedCase& exported, bool allowsSixteenBits) const {
        const RadiographRecord& record = exported.document.record();
        const Radiograph radiograph =
            request_.identified ? loadRadiograph(record.file) : loadDeidentifiedRadiograph(record);
        cv::Mat pixels = radiograph.pixels;
        if (pixels.depth() == CV_16U && !allowsSixteenBits)
            pixels = applyWindow(pixels, firstWindow(radiograph));
        else if (pixels.depth() == CV_16U)
            cv::normalize(radiograph.pixels, pixels, 0, UINT16_MAX, cv::NORM_MINMAX);
        if (request_.identified || isSynthetic_)
            return pixels;
        Box kept;
        for (const Tooth& tooth : exported.analysis.teeth)
            kept = enclosure(kept,
                             enclosure(tooth.mask.box(), cropArea(tooth.mask.box(), pixels.size(), CropContext::More)));
        const cv::Rect inside = toRect(kept) & cv::Rect({}, pixels.size());
        cv::Mat blanked = cv::Mat::zeros(pixels.size(), pixels.type());
        pixels(inside).copyTo(blanked(inside));
        return blanked;
    }

    const CaseExport& request_;
    bool isSynthetic_;
    OutputOrigin origin_;
};

/// A data set, which replaces the earlier one of its kind as a whole.
class DataSetWriter : public WriterBase {
public:
    DataSetWriter(Project& project, const CaseExport& request, const AnnotationFormat& format)
        : WriterBase(project, request, format.getInfo().outputKind), info_(format.getInfo()),
          output_(request.folder, origin_), writer_(format.createWriter(output_, isSynthetic_)) {
        // "test" overrides "validation", so that a patient of both is never trained on or tuned to.
        for (const RadiographRecord& record : CaseStore(project).radiographs())
            if (std::string& split = heldOutSplitByPatient_[record.getPatientKey()];
                record.split == "test" || (record.split == "validation" && split.empty()))
                split = record.split;
    }

    std::string getSkipReason(const ExportedCase& exported) const override {
        if (!info_.storesCautions && exported.analysis.caution == Caution::ContradictingQuadrants)
            return message("its imported tooth numbers are not yet confirmed or swapped");
        return WriterBase::getSkipReason(exported);
    }
    void write(Project& /*project*/, const ExportedCase& exported) const override {
        output_.write(writer_->getImagePath(annotate(exported)),
                      encodePng(loadPixels(exported, info_.allowsSixteenBits)));
    }
    void add(const ExportedCase& exported) override { writer_->add(annotate(exported)); }
    std::string finish() override {
        std::string warning = writer_->finish();
        output_.commit();
        return warning;
    }

private:
    /// A radiograph without a split follows its patient's held-out radiographs.
    AnnotatedImage annotate(const ExportedCase& exported) const {
        const RadiographRecord& record = exported.document.record();
        const auto patient = heldOutSplitByPatient_.find(record.getPatientKey());
        return {exported.stem,
                record.split.empty() && patient != heldOutSplitByPatient_.end() ? patient->second : record.split,
                exported.analysis, exported.document.review(), record.mirrored};
    }

    AnnotationFormat::Info info_;
    OutputDirectory output_;
    std::unique_ptr<AnnotationWriter> writer_;
    std::map<std::string, std::string> heldOutSplitByPatient_;
};

class ToothTableWriter : public WriterBase {
public:
    ToothTableWriter(Project& project, const CaseExport& request)
        : WriterBase(project, request, "tooth-table"), output_(request.folder, origin_),
          table_(project.conditions(), isSynthetic_) {}

    /// The table has no pixels, so burned-in annotation does not matter.
    std::string getSkipReason(const ExportedCase& exported) const override {
        return exported.analysis.teeth.empty() && table_.findLabelledSitesWithoutOutline(exported.document).empty()
                   ? message("it has no teeth")
                   : std::string();
    }
    void add(const ExportedCase& exported) override { table_.add(exported); }
    std::string finish() override {
        output_.write("teeth.csv", table_.text());
        output_.commit();
        return {};
    }

private:
    OutputDirectory output_;
    ToothTable table_;
};

/// Files for single radiographs, which accumulate in their directory.
class CaseFileWriter : public WriterBase {
public:
    CaseFileWriter(Project& project, const CaseExport& request, std::string outputKind)
        : WriterBase(project, request, std::move(outputKind)) {
        std::error_code error;
        if (create_directories(request.folder, error); error)
            throw Error("%1: the folder cannot be made: %2", request.folder, error.message());
        // Refuses a directory of the other privacy once, not for every radiograph.
        const OutputFile uncommitted(request.folder / "pantomo-export", origin_);
    }

protected:
    void writeCaseFile(const std::string& name, std::string_view bytes) const {
        OutputFile(request_.folder / toPath(name), origin_).write(bytes);
    }
};

void paintCautions(QImage& image, const QStringList& cautions) {
    QPainter painter(&image);
    QFont font;
    font.setPixelSize(std::max(12, image.width() / 80));
    painter.setFont(font);
    const int flags = Qt::AlignHCenter | Qt::AlignTop | Qt::TextWordWrap;
    const QRect area = painter.boundingRect(image.rect().adjusted(image.width() / 10, 0, -image.width() / 10, 0), flags,
                                            cautions.join('\n'));
    painter.fillRect(area.adjusted(-6, 0, 6, 4), Qt::black);
    painter.setPen(Qt::yellow);
    painter.drawText(area, flags, cautions.join('\n'));
}

class OverlayWriter : public CaseFileWriter {
public:
    OverlayWriter(Project& project, const CaseExport& request) : CaseFileWriter(project, request, "overlay") {}

    void write(Project& /*project*/, const ExportedCase& exported) const override {
        QImage image = overlayPicture(loadPixels(exported, false), exported.analysis, exported.document.review(),
                                      request_.notation, isSynthetic_);
        QStringList cautions;
        if (exported.document.record().mirrored)
            cautions << toQt(mirroredWarning());
        if (exported.analysis.caution != Caution::None)
            cautions << toQt(describe(exported.analysis.caution));
        if (!cautions.isEmpty())
            paintCautions(image, cautions);
        writeCaseFile(exported.stem + "-overlay.png", encodePng(image));
    }
};

class ClinicalWriter : public CaseFileWriter {
public:
    ClinicalWriter(Project& project, const CaseExport& request) : CaseFileWriter(project, request, "clinical") {}

    std::string getSkipReason(const ExportedCase& exported) const override {
        return request_.format == ExportFormat::DicomSeg ? WriterBase::getSkipReason(exported) : std::string();
    }

    /// Unsigned files have other names than signed ones, so that a draft never replaces a signed report.
    void write(Project& project, const ExportedCase& exported) const override {
        const CaseDocument& document = exported.document;
        const std::string stem = document.isSigned() ? exported.stem : exported.stem + "-draft";
        if (request_.format == ExportFormat::Report) {
            writeCaseFile(stem + ".pdf", reportPdf(project, document, request_.notation));
            return;
        }
        const DicomKind kind = request_.format == ExportFormat::DicomSeg   ? DicomKind::Segmentation
                               : request_.format == ExportFormat::DicomPdf ? DicomKind::Pdf
                                                                           : DicomKind::StructuredReport;
        for (const DicomObject& object : createDicomObjects(project, document, kind, request_.notation))
            writeCaseFile(stem + object.suffix, object.bytes);
    }
};

} // namespace

std::unique_ptr<CaseWriter> makeCaseWriter(Project& project, const CaseExport& request) {
    const ExportFormatInfo info = getExportFormatInfo(request.format);
    if (const AnnotationFormat* format = AnnotationFormat::findById(info.id))
        return std::make_unique<DataSetWriter>(project, request, *format);
    if (info.clinical)
        return std::make_unique<ClinicalWriter>(project, request);
    if (request.format == ExportFormat::Csv)
        return std::make_unique<ToothTableWriter>(project, request);
    return std::make_unique<OverlayWriter>(project, request);
}

} // namespace pantomo
