#include "app/cli/study_commands.h"
#include "app/commands/command.h"
#include "core/features/study/teaching/class_list.h"
#include "core/features/study/teaching/class_packages.h"
#include "core/features/study/teaching/feedback_page.h"
#include "core/features/study/teaching/grade_sheet.h"
#include "core/features/study/teaching/practice.h"
#include "core/features/study/web/reader_links.h"
#include "core/features/study/web/study_server.h"

#include <atomic>
#include <csignal>
#include <iostream>
#include <thread>

namespace pantomo {
namespace {

struct TeachingOptions {
    Path path;
    std::optional<Group> group;
    std::size_t caseCount = defaultPracticeCaseCount;
    std::string reader;
};

struct StudyServeOptions {
    StudyServerOptions server;
    std::optional<bool> usesTls;
    Path certificate;
    Path privateKey;
    Path linkSheet;
    bool sharesFeedback = false;
};

std::atomic<bool> isServerStopRequested = false;

void serveStudy(Study& study, const StudyServeOptions& options) {
    StudyServerOptions serverOptions = options.server;
    HttpOptions& http = serverOptions.http;
    if (!options.certificate.empty())
        http.tlsIdentity = readTlsIdentity(options.certificate, options.privateKey);
    else if (options.usesTls.value_or(!isLoopbackAddress(http.address)))
        http.tlsIdentity = getSelfSignedIdentity(http.address);
    if (options.sharesFeedback)
        serverOptions.renderTeachingPage = createTeachingPageRenderer();
    const StudyServer server(study.project().folder(), study.id(), serverOptions);
    if (!options.linkSheet.empty())
        writeLinkSheet(study, server.getOrigin(), server.getFingerprint(), options.linkSheet);
    for (const int signal : {SIGINT, SIGTERM})
        std::signal(signal, [](int) { isServerStopRequested = true; });
    for (const ReaderLink& link : getOrCreateLinks(study))
        if (!link.token.empty())
            std::cout << link.getUrl(server.getOrigin()) << '\t' << link.name << '\n';
    std::cout.flush();
    cli::note(server.describeSecurity());
    if (isLoopbackAddress(http.address))
        for (const NetworkAddress& network : listNetworkAddresses())
            cli::note(
                message("For devices on the network of %1, add --address %2", network.interfaceName, network.address));
    if (study.isClosed())
        cli::note(message("The study is closed and takes no more answers."));
    cli::note(message("Press Ctrl+C to stop serving."));
    while (!isServerStopRequested)
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
}

void addClassFromFile(Study& study, const TeachingOptions& options) {
    const ImportSummary summary =
        addClass(study, options.path == "-" ? parseClassList(std::string(std::istreambuf_iterator(std::cin), {}))
                                            : readClassList(options.path));
    std::cout << summary.formatText() << '\n';
    if (summary.has(ImportSummary::Outcome::Failed))
        cli::reportFailure(message("some students were not added"));
}

void addServeCommand(CLI::App& group) {
    const auto options = std::make_shared<StudyServeOptions>();
    CLI::App& serve = cli::addStudyAction(group, "serve", "Serve the reading page to browsers", options, serveStudy);
    serve.footer("Prints each reader's link and name, and runs until it is interrupted.");
    HttpOptions& http = options->server.http;
    serve.add_option("--address", http.address, "This computer's IP address on the readers' network")
        ->capture_default_str();
    serve.add_option("--port", http.port, "0 for any unused port")->check(CLI::Range(0, 65535))->capture_default_str();
    CLI::Option* tls = serve.add_flag("--tls,!--no-tls", options->usesTls,
                                      "Encrypt with a self-signed certificate [on, except on this computer only]");
    CLI::Option* certificate =
        serve.add_option("--certificate", options->certificate, "Encrypt with this PEM certificate")->excludes(tls);
    certificate->needs(serve.add_option("--key", options->privateKey, "Its PEM private key")->needs(certificate));
    serve.add_option("--host-name", http.hostName, "The name for the links, if the certificate is for a DNS name");
    serve.add_option("--sheet", options->linkSheet, "Write the links and QR codes to this printable HTML file");
    serve.add_flag("--share-feedback", options->sharesFeedback,
                   "Once the study is closed, show students their feedback and the practice page");
}

} // namespace

void cli::addStudyTeachingCommands(CLI::App& study) {
    const auto options = std::make_shared<TeachingOptions>();
    const auto addCommand = [&](const char* name, const char* help,
                                void (*action)(Study&, const TeachingOptions&)) -> CLI::App& {
        return addStudyAction(study, name, help, options, action);
    };
    addCommand("add-class", "Add students from a list of names or a spreadsheet", addClassFromFile)
        .add_option("file", options->path, "A text file or spreadsheet, or - for standard input")
        ->required();
    CLI::App& packages = addCommand(
        "packages", "Write an HTML package for every reader", [](Study& selected, const TeachingOptions& given) {
            std::cout
                << writeAllPackages(selected, given.path, given.group, progressLine(message("Packing"))).describe()
                << '\n';
        });
    addChoice<Group>(packages, "--group", options->group, {"expert", "student"}, "Only for this group");
    addServeCommand(study);
    CLI::App& revoke =
        addCommand("revoke-link", "Make a reader's link invalid", [](Study& selected, const TeachingOptions& given) {
            revokeLink(selected, selected.readerNamed(given.reader).id);
        });
    CLI::App& renew = addCommand("renew-link", "Replace a reader's link, and print the new link's path",
                                 [](Study& selected, const TeachingOptions& given) {
                                     const Id reader = selected.readerNamed(given.reader).id;
                                     renewLink(selected, reader);
                                     const std::vector<ReaderLink> links = getOrCreateLinks(selected);
                                     std::cout << std::ranges::find(links, reader, &ReaderLink::reader)->getUrl({})
                                               << '\n';
                                 });
    for (CLI::App* command : {&revoke, &renew})
        command->add_option("reader", options->reader, "The reader's name")->required();
    CLI::App& grades = addCommand("grades", "Write the grade sheet and the class's hardest cases",
                                  [](Study& selected, const TeachingOptions& given) {
                                      std::cout << writeGradeSheet(selected, given.path).plainText();
                                  });
    CLI::App& feedback = addCommand("feedback", "Write a private feedback page for each student of a closed study",
                                    [](Study& selected, const TeachingOptions& given) {
                                        const std::size_t count =
                                            writeFeedbackPages(selected, given.path, progressLine(message("Writing")));
                                        std::cout << message("Feedback pages written: %1.", count) << '\n';
                                    });
    for (CLI::App* command : {&packages, &grades, &feedback})
        command->add_option("directory", options->path, "The output directory")->required();
    CLI::App& practice =
        addCommand("practice", "Write a practice page from a closed study's consensus",
                   [](Study& selected, const TeachingOptions& given) {
                       writePracticePage(selected, given.path, given.caseCount, progressLine(message("Writing")));
                   });
    practice.add_option("file", options->path, "The output, such as practice.html")->required();
    practice.add_option("--cases", options->caseCount, "The maximum number of cases")
        ->check(CLI::PositiveNumber)
        ->capture_default_str();
}

} // namespace pantomo
