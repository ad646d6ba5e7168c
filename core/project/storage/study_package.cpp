#include "core/project/storage/study_package.h"

#include "core/base/message.h"
#include "core/project/storage/stored_format.h"

#include <utility>

namespace pantomo {
namespace {

constexpr std::uintmax_t largestPackage = 4096 * mebibyte;

constexpr const char* schema = R"(
CREATE TABLE brief (json TEXT NOT NULL) STRICT;
CREATE TABLE tasks (
    position INTEGER PRIMARY KEY,
    token TEXT NOT NULL,
    practice INTEGER NOT NULL,
    tooth INTEGER NOT NULL,
    x INTEGER NOT NULL,
    y INTEGER NOT NULL,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    png BLOB NOT NULL
) STRICT;
CREATE TABLE responses (
    id INTEGER PRIMARY KEY,
    token TEXT NOT NULL DEFAULT (lower(hex(randomblob(16)))),
    position INTEGER NOT NULL REFERENCES tasks,
    answers TEXT NOT NULL,
    milliseconds INTEGER NOT NULL
) STRICT;
)";

constexpr const char* packageFormat2Changes = R"(
CREATE TABLE images (id INTEGER PRIMARY KEY, png BLOB NOT NULL) STRICT;
CREATE TABLE task_details (
    position INTEGER PRIMARY KEY REFERENCES tasks,
    aid_answers TEXT NOT NULL,
    aid_scores TEXT NOT NULL,
    screen INTEGER NOT NULL,
    image INTEGER REFERENCES images,
    image_x INTEGER NOT NULL,
    image_y INTEGER NOT NULL,
    image_width INTEGER NOT NULL,
    image_height INTEGER NOT NULL
) STRICT;
ALTER TABLE responses ADD COLUMN grades TEXT NOT NULL DEFAULT '';
ALTER TABLE responses ADD COLUMN confidences TEXT NOT NULL DEFAULT '';
)";

} // namespace

const StoredFormat& packageFormat() {
    static const StoredFormat format{
        .applicationId = 0x50414E52, // "PANR"
        .firstSchema = {schema},
        .migrations = {[](Database& database) { database.script(packageFormat2Changes); }}};
    return format;
}

PackageFile::PackageFile(Database database)
    : database_(std::move(database)), isFormat1_(database_.integer("PRAGMA user_version") == 1) {}

PackageFile PackageFile::open(const Path& file) {
    if (is_regular_file(file) && file_size(file) > largestPackage)
        throw Error("%1: the file has %2 MiB, and the limit is %3 MiB", file, file_size(file) / mebibyte + 1,
                    largestPackage / mebibyte);
    Database database(file, Database::Open::Existing);
    if (!packageFormat().describes(database))
        throw Error("%1: this is not a Pantomo reader package", file);
    // SQLite reads a last page that was cut short as if it ended in zeros.
    const auto size = database.integer("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size");
    if (database.integer("SELECT quick_check = 'ok' FROM pragma_quick_check") != 1 ||
        std::cmp_less(std::filesystem::file_size(file), size.value_or(0)))
        throw Error("%1: the package is damaged; ask for the file again", file);
    if (database.integer("PRAGMA user_version") != 1)
        packageFormat().upgrade(database, file);
    return PackageFile(std::move(database));
}

PackageFile PackageFile::create(const Path& file, std::string_view brief) {
    Database database(file, Database::Open::OrCreate);
    Transaction transaction(database);
    packageFormat().create(database);
    database.run("INSERT INTO brief VALUES (?)", brief);
    transaction.commit();
    return PackageFile(std::move(database));
}

std::string PackageFile::brief() const {
    auto row = database_.query("SELECT json FROM brief");
    return row.next() ? row.text(0) : std::string();
}

void PackageFile::addTask(const PackageTask& task, const Crop& crop) {
    const Id position = database_.insert(
        "INSERT INTO tasks VALUES ((SELECT coalesce(max(position) + 1, 0) FROM tasks), ?, ?, ?, ?, ?, ?, ?, ?)",
        task.token, task.practice, task.tooth, crop.target.x, crop.target.y, crop.target.width, crop.target.height,
        Bytes(crop.png));
    database_.run("INSERT INTO task_details VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", position,
                  encodeAnswers(task.aidAnswers), encodeNumbers(task.aidProbabilities), task.screen, task.image,
                  task.imageTarget.x, task.imageTarget.y, task.imageTarget.width, task.imageTarget.height);
}

std::vector<PackageTask> PackageFile::tasks() const {
    std::vector<PackageTask> tasks;
    for (auto row = database_.query(
             isFormat1_
                 ? "SELECT token, practice, tooth, '', '', position, NULL, 0, 0, 0, 0 FROM tasks ORDER BY position"
                 : "SELECT token, practice, tooth, aid_answers, aid_scores, screen, image, image_x, image_y, "
                   "image_width, image_height FROM tasks LEFT JOIN task_details USING (position) "
                   "ORDER BY position");
         row.next();)
        tasks.push_back({row.text(0), row.integer(1) != 0, row.smallInteger(2), decodeAnswers(row.text(3)),
                         decodeNumbers<double>(row.text(4)), static_cast<std::size_t>(row.integer(5)),
                         row.isNull(6) ? std::nullopt : std::optional(row.integer(6)),
                         Box{row.smallInteger(7), row.smallInteger(8), row.smallInteger(9), row.smallInteger(10)}});
    return tasks;
}

Id PackageFile::addImage(Bytes png) {
    return database_.insert("INSERT INTO images (png) VALUES (?)", png);
}

std::vector<std::uint8_t> PackageFile::getImage(Id image) const {
    auto row = database_.query("SELECT png FROM images WHERE id = ?", image);
    const Bytes png = row.next() ? row.blob(0) : Bytes();
    return {png.begin(), png.end()};
}

Crop PackageFile::crop(std::size_t position) const {
    auto row = database_.query("SELECT x, y, width, height, png FROM tasks WHERE position = ?", position);
    return row.next() ? cropFrom(row) : Crop();
}

void PackageFile::addResponse(const PackageResponse& response) {
    if (isFormat1_)
        database_.run("INSERT INTO responses (position, answers, milliseconds) VALUES (?, ?, ?)", response.position,
                      encodeAnswers(response.answers), response.milliseconds);
    else
        database_.run(
            "INSERT INTO responses (position, answers, milliseconds, grades, confidences) VALUES (?, ?, ?, ?, ?)",
            response.position, encodeAnswers(response.answers), response.milliseconds, encodeNumbers(response.grades),
            encodeNumbers(response.confidences));
}

std::vector<PackageResponse> PackageFile::responses() const {
    std::vector<PackageResponse> responses;
    for (auto row = database_.query(
             isFormat1_
                 ? "SELECT token, position, answers, milliseconds, '', '' FROM responses ORDER BY id"
                 : "SELECT token, position, answers, milliseconds, grades, confidences FROM responses ORDER BY id");
         row.next();)
        responses.push_back({row.text(0), static_cast<std::size_t>(row.integer(1)), decodeAnswers(row.text(2)),
                             row.smallInteger(3), decodeNumbers<int>(row.text(4)), decodeNumbers<double>(row.text(5))});
    return responses;
}

} // namespace pantomo
