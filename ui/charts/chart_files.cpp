#include "ui/charts/chart_files.h"

#include "core/base/message.h"
#include "core/base/output.h"
#include "core/base/qt/convert.h"
#include "core/imaging/overlay/image_encoding.h"
#include "ui/charts/chart_plot.h"

#include <QFileDialog>
#include <QPdfWriter>
#include <QPicture>
#include <QSvgGenerator>
#include <QThreadPool>
#include <future>
#include <qcustomplot.h>

namespace pantomo {
namespace {

constexpr int screenDpi = 96;
constexpr double printDpi = 300;
constexpr double maxPixelCount = 40e6;

/// A chart's drawing commands. One thread at a time may replay them, and it need not be the GUI thread.
struct RecordedChart {
    QPicture picture;
    QSize size;
    QString title;
};

RecordedChart recordChart(QCustomPlot& plot, const Chart& chart) {
    RecordedChart recorded{QPicture(), getLegibleSize(chart, ChartLook::Paper), toQt(chart.title)};
    plotChart(plot, chart, ChartLook::Paper);
    QCPPainter painter(&recorded.picture);
    painter.setMode(QCPPainter::pmVectorized);
    painter.setMode(QCPPainter::pmNonCosmetic);
    plot.toPainter(&painter, recorded.size.width(), recorded.size.height());
    painter.end();
    return recorded;
}

void replayChart(RecordedChart& chart, QPaintDevice& device, double scale = 1) {
    QPainter painter(&device);
    // QPicture::play() scales by the ratio of the two resolutions, which is undone here.
    scale *= static_cast<double>(chart.picture.logicalDpiX()) / device.logicalDpiX();
    painter.scale(scale, scale);
    chart.picture.play(&painter);
}

std::string renderPng(RecordedChart& chart) {
    const double scale =
        std::min(printDpi / screenDpi, std::sqrt(maxPixelCount / chart.size.width() / chart.size.height()));
    QImage image(chart.size * scale, QImage::Format_RGB32);
    image.fill(Qt::white);
    replayChart(chart, image, scale);
    return encodePng(image, printDpi);
}

/// Returns the file's bytes.
std::string renderChart(RecordedChart& chart, const QString& format) {
    if (format == ".png")
        return renderPng(chart);
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    if (format == ".svg") {
        QSvgGenerator svg;
        svg.setOutputDevice(&buffer);
        svg.setResolution(screenDpi);
        svg.setSize(chart.size);
        svg.setViewBox(QRect({}, chart.size));
        svg.setTitle(chart.title);
        replayChart(chart, svg);
    } else if (format == ".pdf") {
        QPdfWriter pdf(&buffer);
        pdf.setResolution(screenDpi);
        pdf.setPageSize(QPageSize(QSizeF(chart.size) / screenDpi, QPageSize::Inch, {}, QPageSize::ExactMatch));
        pdf.setPageMargins({});
        pdf.setTitle(chart.title);
        replayChart(chart, pdf);
    } else {
        throw Error("a chart's file name must end in .pdf, .svg or .png");
    }
    return buffer.data().toStdString();
}

/// Does not flush to disk, which OutputDirectory::commit() does once for all files.
void writeStagedFile(const Path& path, std::string_view bytes) {
    QFile file(pathToQt(path));
    if (!file.open(QIODevice::WriteOnly) || file.write(QByteArrayView(bytes).toByteArray()) != std::ssize(bytes) ||
        !file.flush())
        throw Error("%1: the file cannot be written: %2", path, file.errorString().toStdString());
}

} // namespace

void saveChart(const Chart& chart, const Path& file) {
    QCustomPlot plot;
    RecordedChart recorded = recordChart(plot, chart);
    writeStagedFile(file, renderChart(recorded, pathToQt(file.extension()).toLower()));
}

void askAndSaveChart(Chart chart, QWidget* parent) { // NOLINT(performance-unnecessary-value-param)
    const QString name = QFileDialog::getSaveFileName(parent, QObject::tr("Save the chart"), toQt(chart.id + ".pdf"),
                                                      QObject::tr("Charts (*.pdf *.svg *.png)"));
    if (name.isEmpty())
        return;
    OutputFile image(pathFromQt(name), {"chart"});
    OutputFile caption(pathFromQt(name).replace_extension(".caption.txt"), {"chart-caption"});
    saveChart(chart, image.getStagingPath());
    image.commit();
    caption.write(chart.getCaption() + '\n');
}

std::map<std::string, std::string> writeCharts(const std::vector<Chart>& all, const Path& outputDirectory,
                                               const Progress& progress) {
    const Path directory = outputDirectory / "charts";
    std::filesystem::create_directories(directory);
    std::vector<std::future<std::string>> svgs;
    QThreadPool pool; // its destructor waits for the tasks
    QCustomPlot plot;
    for (const Chart& chart : all) {
        const auto task = std::make_shared<std::packaged_task<std::string()>>(
            [&chart, &directory, recorded = recordChart(plot, chart)]() mutable {
                for (const char* format : {".pdf", ".png"})
                    writeStagedFile(directory / (chart.id + format), renderChart(recorded, format));
                writeStagedFile(directory / (chart.id + ".caption.txt"), chart.getCaption() + '\n');
                std::string svg = renderChart(recorded, ".svg");
                writeStagedFile(directory / (chart.id + ".svg"), svg);
                return svg;
            });
        svgs.push_back(task->get_future());
        pool.start([task] { (*task)(); });
    }
    std::map<std::string, std::string> images;
    for (std::size_t index = 0; index < all.size(); ++index) {
        progress(index, all.size());
        images[all[index].id] = svgs[index].get();
    }
    progress(all.size(), all.size());
    return images;
}

} // namespace pantomo
