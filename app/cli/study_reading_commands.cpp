#include "app/cli/study_commands.h"
#include "app/commands/command.h"
#include "core/base/output.h"
#include "core/features/study/package.h"
#include "core/features/study/ratings_import.h"
#include "core/features/study/teaching/class_packages.h"

#include <charconv>
#include <format>
#include <iostream>
#include <sstream>

namespace pantomo {
namespace {

struct StudyReadingOptions {
    Path place;
    std::string study;
    std::string reader;
    Path file;
    std::vector<Path> files;
    std::optional<std::size_t> from;
    std::string newStudy;
    RatingsDefaults defaults;
    bool replace = false;

    OnConflict rule() const { return replace ? OnConflict::TakeNew : OnConflict::KeepProject; }
};

/// Removes the suffix that starts with `marker` from `word`, and returns its whole number, or -1 without a suffix.
int takeRatingSuffix(std::string& word, char marker) {
    const std::size_t offset = word.rfind(marker);
    if (offset == std::string::npos)
        return -1;
    int value = -1;
    const char* const end = word.data() + word.size();
    if (std::from_chars(word.data() + offset + 1, end, value).ptr != end || value < 0)
        throw Error("'%1' needs a whole number after %2", word, std::string(1, marker));
    word.resize(offset);
    return value;
}

TaskAnswer parseAnswers(std::string line, const Brief& brief) {
    const std::vector<StudyCondition>& conditions = brief.conditions;
    std::ranges::replace(line, ',', ' ');
    std::istringstream stream(line);
    const std::vector<std::string> words{std::istream_iterator<std::string>(stream), {}};
    if (words.empty())
        throw Error("an empty line is no answer: write condition ids, 'none' or 'cannot_assess'");
    TaskAnswer answer{
        Answers(conditions.size(), words.front() == "cannot_assess" ? Answer::CannotAssess : Answer::Absent),
        std::vector<int>(conditions.size(), -1), std::vector<double>(conditions.size(), -1)};
    if (words.size() == 1 && (words.front() == "none" || words.front() == "cannot_assess"))
        return answer;
    for (const std::string& word : words) {
        std::string id = word;
        const int confidence = takeRatingSuffix(id, '@');
        const int grade = takeRatingSuffix(id, ':');
        const auto found = std::ranges::find(conditions, id, &Condition::id);
        if (found == conditions.end())
            throw Error("'%1' is no condition of this study", id);
        if ((confidence >= 0 && brief.confidenceLevels == 0) || (grade > 0 && found->grades.empty()))
            throw Error("'%1' gives a rating that this study does not ask for", word);
        const auto index = found - conditions.begin();
        answer.answers[index] = toAnswer(grade != 0);
        answer.grades[index] = grade;
        answer.confidences[index] = confidence;
    }
    return answer;
}

void printTaskPrompt(const Reading& reading, std::size_t position) {
    const ReadingTask& task = reading.tasks()[position];
    std::cout << "case " << position + 1 << " of " << reading.tasks().size() << '\n';
    if (reading.brief().caseUnit == CaseUnit::Radiograph) {
        const Box box = reading.getTarget(position);
        std::cout << "box " << box.x << ' ' << box.y << ' ' << box.width << ' ' << box.height << '\n';
    }
    for (std::size_t index = 0; index < task.aid.size(); ++index) {
        const AidOutput& output = task.aid[index];
        if (isDecided(output.answer))
            std::cout << "aid " << reading.brief().conditions[index].id
                      << (output.answer == Answer::Present ? " present" : " absent")
                      << (output.probability >= 0 ? std::format(" {:.2f}", output.probability) : "") << '\n';
    }
    std::cout << std::flush;
}

void answerFromInput(Reading& reading, const StudyReadingOptions& options) {
    const Brief& brief = reading.brief();
    requireOpenSession(brief);
    if (!brief.instruction.empty())
        cli::note(brief.instruction);
    const std::size_t total = reading.tasks().size();
    for (std::size_t position = options.from ? *options.from - 1 : reading.resumePosition(); position < total;) {
        if (!options.file.empty()) {
            const Crop crop = reading.crop(position);
            OutputFile(options.file, {"study-crop", {}}).write(std::string(crop.png.begin(), crop.png.end()));
        }
        printTaskPrompt(reading, position);
        const auto shown = std::chrono::steady_clock::now();
        std::string line;
        if (!std::getline(std::cin, line))
            return;
        const auto taken =
            std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::steady_clock::now() - shown);
        reading.answer(position, parseAnswers(line, brief), static_cast<int>(taken.count()));
        std::cout << "saved " << ++position << '\n' << std::flush;
        if (!options.from)
            position = reading.resumePosition();
    }
    std::cout << "done\n";
}

void readCases(const StudyReadingOptions& options) {
    if (!std::filesystem::is_directory(options.place)) {
        PackageReading reading(options.place);
        answerFromInput(reading, options);
        return;
    }
    Project project = Project::open(options.place);
    const Study study = Study::named(project, options.study);
    study.requireReleasedImages();
    ProjectReading reading(study, study.readerNamed(options.reader).id);
    answerFromInput(reading, options);
}

void report(const Path& file, const MergeResult& result, OnConflict rule) {
    std::cout << toUtf8(file) << ": " << result.summary() << '\n' << std::flush;
    for (const std::string& conflict : result.conflicts)
        if (rule == OnConflict::KeepProject)
            cli::reportFailure(message("%1: %2", file, conflict));
        else
            std::cout << conflict << '\n';
}

void merge(const StudyReadingOptions& options) {
    Project project = Project::open(options.place);
    for (const Path& file : options.files) {
        try {
            if (!is_directory(file)) {
                report(file, mergeReply(project, file, options.rule()), options.rule());
                continue;
            }
            const RepliesResult result = mergeReplies(project, file, options.rule());
            std::cout << result.files.formatText();
            report(file, result.total, options.rule());
            if (result.files.has(ImportSummary::Outcome::Failed))
                cli::reportFailure(message("%1: some replies were not merged", file));
        } catch (const std::exception& error) {
            cli::reportFailure(error.what());
        }
    }
}

void importTable(const StudyReadingOptions& options) {
    if (options.newStudy.empty()) {
        Project project = Project::open(options.place);
        Study study = Study::named(project, options.study);
        const Ratings ratings = cli::readRatingsAndReport(options.file, withKnownConditions(options.defaults, project));
        report(options.file, importIntoStudy(study, ratings, options.rule()), options.rule());
        return;
    }
    const Ratings ratings = cli::readRatingsAndReport(options.file, options.defaults);
    Project project = Project::openOrCreate(options.place);
    report(options.file, importAsStudy(project, ratings, options.newStudy), options.rule());
}

} // namespace

void cli::addStudyReadingCommands(CLI::App& study) {
    const auto options = std::make_shared<StudyReadingOptions>();
    const char* const replaceHelp = "In a conflict, take the new answer instead of keeping the project's";

    CLI::App& reading = *study.add_subcommand("read", "Record a reader's answers from standard input, a line a case");
    reading.footer(
        "A line holds condition ids, 'none' or 'cannot_assess'. Add :GRADE and @CONFIDENCE where the study asks for "
        "them, as in caries:2@4; caries:0@2 rates an absent finding. 'saved N' means that it is on disk.");
    reading.add_option("place", options->place, "A project's folder or a reader package")->required();
    reading.add_option("--study", options->study, "The study's name, if the project has several");
    reading.add_option("--reader", options->reader, "The reader's name, in a project");
    reading.add_option("--from", options->from, "Go back to this case [the first without an answer]")
        ->check(CLI::PositiveNumber);
    reading.add_option("--crop", options->file, "Write each case's crop to this PNG file before asking");
    reading.callback([options] { readCases(*options); });

    CLI::App& packing =
        addStudyAction<StudyReadingOptions>(study, "package", "Write the file in which a reader labels elsewhere",
                                            options, [](Study& chosen, const StudyReadingOptions& given) {
                                                writeReaderPackage(chosen, chosen.readerNamed(given.reader).id,
                                                                   given.file, progressLine(message("Packing")));
                                            });
    packing.add_option("reader", options->reader, "The reader's name")->required();
    packing.add_option("file", options->file, "ana.html for a browser, or ana.pantomo-reader for Pantomo")->required();

    CLI::App& merging = *study.add_subcommand("merge", "Take in the answers of returned packages");
    merging.add_option("project", options->place, "The project's folder")->required();
    merging.add_option("packages", options->files, "Answers files, reader packages, or directories of them")
        ->required();
    merging.add_flag("--replace", options->replace, replaceHelp);
    merging.callback([options] { merge(*options); });

    CLI::App& importing = *study.add_subcommand("import", "Take in ratings that were collected elsewhere");
    importing.add_option("project", options->place, "The project's folder")->required();
    importing.add_option("ratings", options->file, "A long or wide table")->required();
    CLI::Option* existing = importing.add_option("--study", options->study, "The study whose cases the table names");
    importing.add_option("--new", options->newStudy, "Instead, make a study of this name, without images")
        ->excludes(existing);
    importing.add_flag("--replace", options->replace, replaceHelp);
    addRatingsOptions(importing, options->defaults);
    importing.callback([options] { importTable(*options); });
}

} // namespace pantomo
