#include "core/ml/io/pretrained.h"

#include "core/base/draft.h"
#include "core/base/installation.h"
#include "core/base/json_values.h"
#include "core/formats/models/model_manifest.h"

#include <curl/curl.h>
#include <fstream>
#include <memory>
#include <regex>

namespace pantomo::ml {
namespace {

constexpr const char* weightsName = "model.safetensors";

std::string getVariable(const char* name, const std::string& fallback = {}) {
    const char* value = std::getenv(name);
    return value != nullptr && *value != 0 ? value : fallback;
}

std::string getHubHome() {
    return getVariable("HF_HOME", getVariable("XDG_CACHE_HOME", getVariable("HOME") + "/.cache") + "/huggingface");
}

bool isOffline() {
    return std::regex_match(getVariable("HF_HUB_OFFLINE"), std::regex("1|on|yes|true", std::regex::icase));
}

bool isCommit(const std::string& revision) {
    return std::regex_match(revision, std::regex("[0-9a-f]{40}"));
}

/// The first word of a small text file; empty if the file is missing.
std::string readWord(const Path& file) {
    std::string word;
    std::ifstream(file) >> word;
    return word;
}

struct Transfer {
    CURL* curl;
    const Progress& progress;
    std::ofstream file;
    std::uintmax_t byteCount = 0;
    std::exception_ptr interruption;
};

std::size_t receiveBytes(char* data, std::size_t /*one*/, std::size_t count, void* state) {
    Transfer& transfer = *static_cast<Transfer*>(state);
    try {
        curl_off_t total = 0;
        curl_easy_getinfo(transfer.curl, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &total);
        transfer.byteCount += count;
        transfer.progress(transfer.byteCount / mebibyte, std::max<curl_off_t>(total, 0) / mebibyte);
        return transfer.file.write(data, static_cast<std::streamsize>(count)) ? count : 0;
    } catch (...) { // nothing may be thrown through libcurl
        transfer.interruption = std::current_exception();
        return 0;
    }
}

/// Writes the weights to `file`, and returns the commit that the hub reports, or an empty string.
std::string downloadWeights(const std::string& name, const std::string& revision, const Path& file,
                            const Progress& progress) {
    const std::unique_ptr<CURL, void (*)(CURL*)> curl(curl_easy_init(), curl_easy_cleanup);
    const std::string url =
        getVariable("HF_ENDPOINT", "https://huggingface.co") + '/' + name + "/resolve/" + revision + '/' + weightsName;
    Transfer transfer{curl.get(), progress, std::ofstream(file, std::ios::binary)};
    std::string cause(CURL_ERROR_SIZE, '\0');
    curl_easy_setopt(curl.get(), CURLOPT_URL, url.c_str());
    curl_easy_setopt(curl.get(), CURLOPT_FOLLOWLOCATION, 1L);
    curl_easy_setopt(curl.get(), CURLOPT_FAILONERROR, 1L);
    curl_easy_setopt(curl.get(), CURLOPT_CONNECTTIMEOUT, 30L);
    curl_easy_setopt(curl.get(), CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl.get(), CURLOPT_LOW_SPEED_TIME, 300L);
    curl_easy_setopt(curl.get(), CURLOPT_MAXFILESIZE_LARGE, static_cast<curl_off_t>(largestModelFile));
    curl_easy_setopt(curl.get(), CURLOPT_ERRORBUFFER, cause.data());
    curl_easy_setopt(curl.get(), CURLOPT_WRITEFUNCTION, receiveBytes);
    curl_easy_setopt(curl.get(), CURLOPT_WRITEDATA, &transfer);
    const std::string token =
        getVariable("HF_TOKEN", readWord(toPath(getVariable("HF_TOKEN_PATH", getHubHome() + "/token"))));
    if (!token.empty()) { // libcurl does not pass it on to another host after a redirect
        curl_easy_setopt(curl.get(), CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
        curl_easy_setopt(curl.get(), CURLOPT_XOAUTH2_BEARER, token.c_str());
    }
    if (const std::string authorities = getVariable("SSL_CERT_FILE"); !authorities.empty())
        curl_easy_setopt(curl.get(), CURLOPT_CAINFO, authorities.c_str());
    const CURLcode result = curl_easy_perform(curl.get());
    if (transfer.interruption)
        std::rethrow_exception(transfer.interruption);
    if (transfer.file.close(); !transfer.file)
        throw Error("%1: cannot be written: %2", file.parent_path(), std::generic_category().message(errno));
    if (result != CURLE_OK)
        throw Error("%1: there is no such file or folder, and Hugging Face did not give a model of that name: %2", name,
                    cause.c_str());
    curl_header* header = nullptr;
    const bool hasCommit = curl_easy_header(curl.get(), "X-Repo-Commit", 0, CURLH_HEADER, 0, &header) == CURLHE_OK;
    return hasCommit && isCommit(header->value) ? header->value : "";
}

/// Whether the file has a safetensors header and exactly the bytes that the header lists.
bool isCompleteSafetensors(const Path& file) {
    std::ifstream stream(file, std::ios::binary);
    std::uint64_t headerSize = 0;
    if (!stream.read(reinterpret_cast<char*>(&headerSize), sizeof headerSize) || headerSize > 16 * mebibyte)
        return false;
    std::string text(headerSize, '\0');
    stream.read(text.data(), std::ssize(text));
    try {
        std::uint64_t dataSize = 0;
        for (const nlohmann::json& entry : pantomo::json::parseText(text))
            if (entry.contains("data_offsets"))
                dataSize = std::max(dataSize, entry["data_offsets"].at(1).get<std::uint64_t>());
        return file_size(file) == sizeof headerSize + headerSize + dataSize;
    } catch (const std::exception&) {
        return false;
    }
}

} // namespace

Path pretrainedWeights(const std::string& nameOrPath, const Progress& progress) {
    if (Path given = toPath(nameOrPath); exists(given))
        return is_directory(given) ? given / weightsName : given;
    std::smatch parts;
    if (!std::regex_match(nameOrPath, parts,
                          std::regex(R"(((\w[\w-]{0,95})/(\w[\w.-]{0,95}))(?:@(\w[\w.-]{0,95}))?)")) ||
        nameOrPath.ends_with(".safetensors"))
        throw Error("%1: there is no such file or folder, and it is not a model name on Hugging Face", nameOrPath);
    const std::string name = parts[1];
    const std::string revision =
        parts[4].matched ? parts[4].str()
                         : pantomo::json::parseFile(resourcePath("hub-revisions.json"), mebibyte).value(name, "main");
    const Path repository = toPath(getVariable("HF_HUB_CACHE", getHubHome() + "/hub")) /
                            ("models--" + parts[2].str() + "--" + parts[3].str());
    const Path reference = repository / "refs" / revision;
    const auto getSnapshot = [&](const std::string& commit) { return repository / "snapshots" / commit / weightsName; };

    const std::string knownCommit = isCommit(readWord(reference)) ? readWord(reference) : revision;
    if (isCompleteSafetensors(getSnapshot(knownCommit)))
        return getSnapshot(knownCommit);
    if (isOffline())
        throw Error("%1: these weights are not in %2, and HF_HUB_OFFLINE forbids downloading them", nameOrPath,
                    repository);
    create_directories(repository);
    Draft::removeAbandoned(repository);
    const Draft download(repository / weightsName);
    const std::string reportedCommit = downloadWeights(name, knownCommit, download.path(), progress);
    if (!isCompleteSafetensors(download.path())) // such as a cut transfer, or a network's sign-in page
        throw Error("%1: what came from Hugging Face is not a complete safetensors file", name);
    const std::string commit = isCommit(knownCommit) || reportedCommit.empty() ? knownCommit : reportedCommit;
    create_directories(getSnapshot(commit).parent_path());
    flushToDisk(download.path());
    rename(download.path(), getSnapshot(commit));
    if (commit != revision) {
        create_directories(reference.parent_path());
        writeFile(reference, commit);
    }
    return getSnapshot(commit);
}

} // namespace pantomo::ml
