#include "app/commands/command.h"
#include "core/features/pacs/pacs_service.h"
#include "core/features/pacs/send_queue.h"
#include "core/formats/tables/csv.h"
#include "core/imaging/dicom/network/dicom_client.h"
#include "core/project/analysis/engine.h"
#include "core/project/storage/deidentification.h"

#include <QDate>
#include <deque>
#include <format>
#include <iostream>

namespace pantomo {
namespace {

struct PacsOptions {
    Path project;
    std::string peerName;
    DicomPeer peer;
    StudyQuery query;
    std::vector<std::string> studyUids;
    std::vector<Id> ids;
    bool skipsAnalysis = false;
    bool includesPriors = false;
    bool resends = false;
    bool retries = false;
    /// The changes that the given options of `configure` make.
    std::vector<std::function<void(PacsSettings&)>> changes;
};

void printPacsSettings(const PacsSettings& settings) {
    std::cout << message("AE title: %1", settings.local.aeTitle) << '\n'
              << (settings.receiver.port == 0 ? message("Receiver: off")
                                              : message("Receiver: port %1", settings.receiver.port))
              << '\n';
    if (!settings.watchedDirectory.empty())
        std::cout << message("Watched directory: %1", settings.watchedDirectory) << '\n';
    for (const DicomPeer& peer : settings.peers)
        std::cout << std::format("{}: {}@{}:{}, {}{}\n", peer.name, peer.aeTitle, peer.host, peer.port,
                                 peer.usesMove ? "C-MOVE" : "C-GET", peer.usesTls ? ", TLS" : "");
}

void changePacsSettings(const PacsOptions& options, const std::function<void(PacsSettings&)>& change) {
    Project project = Project::openOrCreate(options.project);
    PacsSettings settings = loadPacsSettings(project);
    change(settings);
    savePacsSettings(project, settings);
    printPacsSettings(settings);
}

void analyseImported(Project& project, Engine& engine, const ImportedRadiograph& imported, bool skipsAnalysis) {
    CaseStore cases(project);
    const RadiographRecord record = cases.radiograph(imported.id);
    if (imported.mirrored)
        cli::note(message("%1: %2", record.name, mirroredWarning()));
    if (!skipsAnalysis && !cases.modelAnalysis(record.id))
        cases.saveAnalysis(record.id, engine.analyse(record.file));
    std::cout << message("Radiograph %1: %2", record.id, record.getIdentity().formatText()) << '\n' << std::flush;
}

void runPacsQuery(const PacsOptions& options) {
    const PacsSettings settings = loadPacsSettings(Project::open(options.project));
    CsvWriter table({"study_uid", "patient", "issuer", "name", "birth_date", "date", "accession_number", "modalities",
                     "description"});
    for (const auto& [uid, exposure, modalities, description] :
         DicomClient(settings.local, settings.getPeer(options.peerName)).findStudies(options.query))
        table.row(uid, exposure.patientId, exposure.issuer, exposure.patientName, exposure.birthDate, exposure.date,
                  exposure.accessionNumber, modalities, description);
    std::cout << table.text();
}

void runPacsRetrieve(const PacsOptions& options) {
    Project project = Project::open(options.project);
    const PacsSettings settings = loadPacsSettings(project);
    const DicomPeer& peer = settings.getPeer(options.peerName);
    std::optional<DicomReceiver> receiver;
    try {
        if (peer.usesMove && settings.receiver.port != 0)
            receiver.emplace(
                settings.local, settings.receiver, settings.peers, getInboxDirectory(project), [] {}, cli::note);
    } catch (const Error& error) {
        cli::note(error.what()); // the desktop or `pacs serve` may be receiving for this project already
    }
    ImportSummary summary;
    const DicomClient client(settings.local, peer);
    for (const std::string& uid : options.studyUids) {
        try {
            summary.merge(retrieveStudy(project, settings, peer, uid, noProgress));
            if (options.includesPriors)
                for (const RemoteStudy& study : client.findStudies({.studyUid = uid}))
                    for (const std::string& priorUid : findPriorStudies(client, study))
                        summary.merge(retrieveStudy(project, settings, peer, priorUid, noProgress));
        } catch (const Error& error) {
            cli::reportFailure(uid + ": " + error.what());
        }
    }
    receiver.reset();
    Engine engine(project.folder());
    summary.merge(importInbox(project, cli::progressLine(message("Importing")),
                              {.onImported =
                                   [&](const ImportedRadiograph& imported) {
                                       analyseImported(project, engine, imported, options.skipsAnalysis);
                                   },
                               .onError = [](const Path&, const std::string& text) { cli::reportFailure(text); }}));
    std::cout << summary.formatText() << '\n';
}

void flushSendQueue(SendQueue& queue, const PacsSettings& settings) {
    const int sentCount = queue.sendDueEntries(settings, cli::reportFailure);
    cli::note(message("Objects sent: %1. Still queued: %2.", sentCount, queue.getWaitingCount()));
}

void runPacsSend(const PacsOptions& options) {
    Project project = Project::open(options.project);
    const PacsSettings settings = loadPacsSettings(project);
    const DicomPeer& peer = settings.getPeer(options.peerName);
    SendQueue queue(project);
    for (const Id radiograph : options.ids) {
        try {
            queue.addReport(radiograph, peer, Notation::Fdi, options.resends);
        } catch (const Error& error) {
            cli::reportFailure(error.what());
        }
    }
    flushSendQueue(queue, settings);
}

void runPacsQueue(const PacsOptions& options) {
    Project project = Project::open(options.project);
    SendQueue queue(project);
    for (const Id entry : options.ids)
        queue.cancel(entry);
    if (options.retries) {
        queue.retryNow();
        flushSendQueue(queue, loadPacsSettings(project));
    }
    CsvWriter table({"entry", "radiograph", "peer", "object", "state", "attempts", "error"});
    constexpr std::array stateIds = {"queued", "sent", "cancelled"};
    for (const QueueEntry& entry : queue.getEntries())
        table.row(entry.id, entry.radiograph, entry.peer, entry.kind,
                  std::string(stateIds.at(std::to_underlying(entry.state))), entry.attemptCount, entry.lastError);
    std::cout << table.text();
    for (const auto& [file, cause] : listRejectedFiles(project))
        cli::note(message("%1: it was not imported: %2", file, cause));
}

/// Runs until the process is terminated, which is safe at any moment.
void runPacsServe(const PacsOptions& options) {
    Project project = Project::open(options.project);
    const PacsSettings settings = loadPacsSettings(project);
    if (!settings.isActive())
        throw Error("nothing is configured for this project on this computer; run 'pacs add-peer' or 'pacs configure'");
    std::mutex mutex;
    std::condition_variable changed;
    std::deque<ImportedRadiograph> pending;
    bool hasFailed = false;
    const auto update = [&](const auto& change) {
        const std::scoped_lock lock(mutex);
        change();
        changed.notify_one();
    };
    const PacsService service(
        project.folder(), settings,
        {.onImported = [&](const ImportedRadiograph& imported) { update([&] { pending.push_back(imported); }); },
         .onError = [&](const std::string& text) { update([&] { cli::note(text); }); },
         .onStarted =
             [&](bool isRunning) {
                 update([&] {
                     hasFailed = !isRunning;
                     if (isRunning)
                         cli::note(message("Running. Press Ctrl+C to stop."));
                 });
             }});
    for (Engine engine(project.folder());;) {
        std::unique_lock lock(mutex);
        changed.wait(lock, [&] { return hasFailed || !pending.empty(); });
        if (hasFailed)
            throw Error("the receiver did not start");
        const ImportedRadiograph imported = std::move(pending.front());
        pending.pop_front();
        lock.unlock();
        try {
            analyseImported(project, engine, imported, options.skipsAnalysis);
        } catch (const Error& error) {
            cli::note(error.what());
        }
    }
}

void addPacsSettingOptions(CLI::App* command, PacsOptions* options) {
    const auto addSetting = [&](const char* name, auto select, const char* description) {
        using Value = std::remove_reference_t<std::invoke_result_t<decltype(select), PacsSettings&>>;
        command->add_option_function<Value>(
            name,
            [options, select](const Value& value) {
                options->changes.emplace_back([select, value](PacsSettings& settings) { select(settings) = value; });
            },
            description);
    };
    addSetting("--ae-title", [](auto& all) -> auto& { return all.local.aeTitle; }, "This computer's AE title");
    addSetting("--port", [](auto& all) -> auto& { return all.receiver.port; }, "The receiver's port; 0 turns it off");
    addSetting("--address", [](auto& all) -> auto& { return all.receiver.address; }, "The IPv4 address to listen on");
    addSetting(
        "--max-connections", [](auto& all) -> auto& { return all.receiver.maxConnectionCount; },
        "Connections served at once");
    addSetting(
        "--max-size", [](auto& all) -> auto& { return all.local.maxObjectMebibytes; },
        "The largest received object, in MiB");
    addSetting("--timeout", [](auto& all) -> auto& { return all.local.timeoutSeconds; }, "Seconds to wait for a peer");
    addSetting(
        "--watch", [](auto& all) -> auto& { return all.watchedDirectory; },
        "A directory whose new images are imported");
    addSetting(
        "--certificate", [](auto& all) -> auto& { return all.local.tls.certificate; },
        "This computer's TLS certificate (PEM)");
    addSetting("--private-key", [](auto& all) -> auto& { return all.local.tls.privateKey; }, "Its private key (PEM)");
    addSetting(
        "--trusted", [](auto& all) -> auto& { return all.local.tls.trustedCertificates; },
        "The trusted certificates (PEM)");
}

void addPacsCommands(CLI::App& program) {
    const auto options = std::make_shared<PacsOptions>();
    CLI::App* pacs =
        program.add_subcommand("pacs", "Exchange radiographs and reports with a PACS")->require_subcommand(1);
    const auto addCommand = [&](const char* name, const char* description, void (*run)(const PacsOptions&)) {
        CLI::App* command = pacs->add_subcommand(name, description);
        command->add_option("project", options->project, "The project's folder")->required();
        return command->callback([options, run] { run(*options); });
    };
    const auto withPeer = [&](CLI::App* command) {
        command->add_option("--peer", options->peerName, "The peer's name, if there are several");
        return command;
    };

    addPacsSettingOptions(addCommand("configure", "Change and print this computer's settings",
                                     [](const PacsOptions& given) {
                                         changePacsSettings(given, [&](PacsSettings& settings) {
                                             for (const auto& change : given.changes)
                                                 change(settings);
                                         });
                                     }),
                          options.get());

    CLI::App* addPeer =
        addCommand("add-peer", "List a PACS or an X-ray unit, or replace one", [](const PacsOptions& given) {
            changePacsSettings(given, [&](PacsSettings& settings) {
                std::erase_if(settings.peers, [&](const DicomPeer& peer) { return peer.name == given.peer.name; });
                settings.peers.push_back(given.peer);
            });
        });
    addPeer->add_option("name", options->peer.name, "Your name for it")->required();
    addPeer->add_option("--ae-title", options->peer.aeTitle, "Its AE title")->required();
    addPeer->add_option("--host", options->peer.host, "Its host name or IPv4 address")->required();
    addPeer->add_option("--port", options->peer.port, "Its DICOM port")->capture_default_str();
    addPeer->add_flag("--tls", options->peer.usesTls, "Use TLS in both directions");
    addPeer->add_option("--certificate-name", options->peer.certificateName,
                        "The name in its TLS certificate, if that is not its host");
    addPeer->add_flag("--move", options->peer.usesMove, "Retrieve with C-MOVE instead of C-GET");

    addCommand("remove-peer", "Take a peer off the list",
               [](const PacsOptions& given) {
                   changePacsSettings(given, [&](PacsSettings& settings) {
                       settings.peers.erase(settings.peers.begin() +
                                            (&settings.getPeer(given.peerName) - settings.peers.data()));
                   });
               })
        ->add_option("name", options->peerName, "The peer's name")
        ->required();

    withPeer(addCommand("echo", "Test the connection to a peer", [](const PacsOptions& given) {
        const PacsSettings settings = loadPacsSettings(Project::open(given.project));
        const DicomPeer& peer = settings.getPeer(given.peerName);
        DicomClient(settings.local, peer).sendEcho();
        std::cout << message("%1 answers.", peer.name) << '\n';
    }));

    const CLI::Validator isDate(
        [](const std::string& text) {
            return QDate::fromString(QString::fromStdString(text), "yyyy-MM-dd").isValid()
                       ? ""
                       : message("Write the date as YYYY-MM-DD.");
        },
        "DATE");
    CLI::App* query = withPeer(addCommand("query", "Print the matching studies as CSV", runPacsQuery));
    query->add_option("--patient", options->query.patientId, "The patient's id");
    query->add_option("--name", options->query.patientName, "The start of the patient's name");
    query->add_option("--accession", options->query.accessionNumber, "The accession number");
    query->add_option("--from", options->query.firstDate, "The earliest study date")->check(isDate);
    query->add_option("--to", options->query.lastDate, "The latest study date")->check(isDate);

    CLI::App* retrieve =
        withPeer(addCommand("retrieve", "Import and analyse the radiographs of studies", runPacsRetrieve));
    retrieve->add_option("studies", options->studyUids, "Study UIDs, as 'pacs query' prints them")->required();
    retrieve->add_flag("--priors", options->includesPriors,
                       "Also each patient's three latest earlier panoramic studies");
    retrieve->add_flag("--no-analysis", options->skipsAnalysis, "Only copy them");

    CLI::App* send =
        withPeer(addCommand("send", "Send signed reports as PDF, structured report and segmentation", runPacsSend));
    send->add_option("radiographs", options->ids, "Radiograph numbers, as 'list' prints them")->required();
    send->add_flag("--resend", options->resends, "Also send the objects that the peer has confirmed before");

    CLI::App* queue = addCommand("queue", "Print the send queue as CSV", runPacsQueue);
    queue->add_flag("--retry", options->retries, "Send the waiting objects now");
    queue->add_option("--cancel", options->ids, "Entries to take out of the queue");

    addCommand("serve", "Run the receiver, the watched directory and the send queue", runPacsServe)
        ->add_flag("--no-analysis", options->skipsAnalysis, "Only copy them");
}

const cli::Command pacsCommands(addPacsCommands);

} // namespace
} // namespace pantomo
