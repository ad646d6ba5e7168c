#pragma once

#include "core/base/random.h"
#include "core/domain/fdi.h"
#include "core/features/study/creation.h"
#include "core/features/study/reading.h"
#include "core/imaging/mask_image.h"
#include "core/project/storage/case_store.h"
#include "tests/support/test.h"

#include <opencv2/core.hpp>
#include <opencv2/imgcodecs.hpp>

namespace pantomo::test {

/// A project of noise images with boxes for teeth, and made-up predictions and labels. Everything that must never
/// reach a reader carries the word CANARY, and only the images' margins are pure white.
class StudyFixture {
public:
    explicit StudyFixture(int radiographs = 4, std::size_t assessedConditions = 13) {
        for (int index = 0; index < radiographs; ++index)
            addRadiograph(index, assessedConditions);
    }

    StudyDesign design(SamplingMethod method = SamplingMethod::Random) const {
        StudyDesign made{{"Pilot", withKeys(project.conditions()), {.method = method, .randomCases = 12}}};
        made.protocol.conditions.resize(13);
        made.protocol.sampling.includesTraining = true; // the first two radiographs are of one training patient
        return made;
    }
    Study create(const StudyDesign& chosen) {
        return createStudy(
            project, chosen,
            {{"Ana", Group::Expert}, {"Bo", Group::Expert}, {"Cy", Group::Expert}, {"Di", Group::Student}});
    }
    /// Answers every open task, mostly as the labels have it.
    static void simulate(const Study& study, std::string_view name) {
        const Id reader = study.readerNamed(name).id;
        auto labels = newestResponses(study.store().responses(study.store().readers().at(1).id));
        ProjectReading reading(study, reader);
        Random random(reader);
        Transaction transaction(study.project().database());
        for (std::size_t position = reading.resumePosition(); position < reading.tasks().size(); ++position) {
            Answers answers = labels[{reading.order()[position].studyCase, false}].answers;
            for (Answer& answer : answers)
                answer = toAnswer(random.chance(answer == Answer::Present ? 0.8 : 0.05));
            reading.answer(position, answers, 4000);
        }
        transaction.commit();
    }

    Scratch scratch;
    Project project = Project::openOrCreate(scratch / "project");

private:
    void addRadiograph(int index, std::size_t assessedConditions) {
        cv::Mat pixels(240, 480, CV_8U, cv::Scalar(255));
        cv::randu(pixels(cv::Rect(48, 20, 384, 200)), 20, 200);
        const std::string name = "CANARY-" + std::to_string(index);
        const Path file = project.folder() / (name + ".png");
        cv::imwrite(toUtf8(file), pixels);
        CaseStore store(project);
        Transaction transaction(project.database());
        const Id id =
            store.addRadiograph({0, name, name + ".png", file, pixels.cols, pixels.rows,
                                 "CANARY patient " + std::to_string(index / 2), index == 0 ? "train" : "test"});
        Analysis analysis{pixels.cols, pixels.rows, "CANARY model"};
        std::vector<ToothLabel> labels;
        Random random(index);
        for (const int number : fdi::permanent()) {
            const cv::Point corner(230 + 22 * fdi::archPlace(number), fdi::isUpper(number) ? 40 : 140);
            Tooth tooth{number, toMask(cv::Mat(60, 20, CV_8U, cv::Scalar(1)), corner)};
            for (std::size_t condition = 0; condition < 13; ++condition) {
                const std::string& what = builtInConditions()[condition].id;
                const bool present = random.chance(0.15);
                if (present)
                    labels.push_back({number, what, "CANARY sentence"});
                if (condition < assessedConditions)
                    tooth.predictions.push_back(
                        {what, present ? random.uniform(0.2, 1) : random.uniform(0, 0.5), 0.4375});
            }
            analysis.teeth.push_back(tooth);
        }
        store.saveAnalysis(id, analysis);
        store.saveLabels(id, LabelSource::Report, "CANARY report", labels);
        transaction.commit();
    }
};

} // namespace pantomo::test
