#include "core/features/reports/lexicon.h"

#include "core/base/installation.h"
#include "core/base/message.h"
#include "core/base/qt/convert.h"
#include "core/base/text/text_decoding.h"

#include <QStringList>
#include <algorithm>
#include <map>

namespace pantomo::reports {
namespace {

constexpr int formatVersion = 1;
constexpr std::size_t mostLanguages = 32;

/// In the order of Role, from Role::Retained on.
const QStringList& sectionNames() {
    static const QStringList names =
        QString(
            "retained missing normal other absent denial negation healed removed mimic advice except query "
            "unassessed yes change spread recurrence spares cause repeats suggests reference with and or contrast verb "
            "respectively former latter everywhere range unit quantity tooth upper lower right left all both first "
            "second third incisor canine premolar molar wisdom position deciduous stop filler abbreviation "
            "vocabulary identity foreign")
            .split(' ');
    return names;
}

std::vector<Path> textFilesIn(const Path& folder) {
    std::vector<Path> files;
    if (std::filesystem::is_directory(folder))
        for (const auto& entry : std::filesystem::directory_iterator(folder))
            if (entry.path().extension() == ".txt")
                files.push_back(entry.path());
    std::ranges::sort(files);
    return files;
}

} // namespace

/// Adds the files of one language to a lexicon. Sets of words carry over from one file to the next.
class Lexicon::Parser {
public:
    Parser(Lexicon& lexicon, int language) : lexicon_(lexicon), language_(language) {}

    void read(const Path& file) {
        section_ = {};
        int number = 0;
        for (const QString& line : toQt(readTextFile(file, mebibyte)).split('\n')) {
            ++number;
            try {
                readLine(toQt(fold(line.section('#', 0, 0).toStdString())).simplified());
            } catch (const Error& error) {
                throw Error("%1, line %2: %3", file, number, error.what());
            }
        }
    }

private:
    void readLine(const QString& line) {
        if (line.startsWith("version ") && section_.role == Role::None) {
            if (line.mid(8).toInt() > formatVersion)
                throw Error("a newer Pantomo wrote this lexicon");
        } else if (line.startsWith('[')) {
            startSection(line);
        } else if (line.contains('=')) {
            sets_[line.section('=', 0, 0).trimmed()] += wordsOf(line.section('=', 1).simplified().replace(' ', '|'));
        } else {
            for (const QString& rule : line.split(',', Qt::SkipEmptyParts))
                addRule(rule);
        }
    }

    void startSection(const QString& line) {
        const QString name = line.mid(1).chopped(line.endsWith(']') ? 1 : 0).trimmed();
        const auto index = static_cast<int>(sectionNames().indexOf(name));
        if (name.startsWith("condition "))
            section_ = {Role::Condition, name.section(' ', 1).toStdString(), language_};
        else if (name.startsWith("position ") && name.size() == 10 && name.back() >= '1' && name.back() <= '8')
            section_ = {Role::Position, name.last(1).toStdString(), language_};
        else if (index >= 0 && name != "position")
            section_ = {static_cast<Role>(static_cast<int>(Role::Retained) + index), {}, language_};
        else
            throw Error("there is no section '%1'; for a condition write [condition %1]", name.toStdString());
    }

    void addRule(const QString& text) {
        if (section_.role == Role::None)
            throw Error("a rule needs a section above it, such as [condition caries]");
        Rule rule = section_;
        rule.words = slotsOf(text.section('~', 0, 0));
        rule.context = slotsOf(text.section('~', 1).remove('~'));
        rule.anywhere = text.contains("~~");
        if (rule.words.empty() || rule.context.empty() == text.contains('~'))
            throw Error("'%1' lacks words on one side", text.trimmed().toStdString());
        lexicon_.rulesByFirstSlot_[rule.words.front()].push_back(lexicon_.rules_.size());
        lexicon_.rules_.push_back(std::move(rule));
    }

    QStringList wordsOf(const QString& choice) const {
        QStringList words;
        for (const QString& word : choice.split('|', Qt::SkipEmptyParts)) {
            if (word.startsWith('@') && !sets_.contains(word))
                throw Error("the set %1 is not defined above", word.toStdString());
            words += word.startsWith('@') ? sets_.at(word) : QStringList(word);
        }
        return words;
    }

    std::vector<Slot> slotsOf(QString phrase) {
        std::vector<Slot> result;
        for (const QString& choice : phrase.replace('-', ' ').split(' ', Qt::SkipEmptyParts)) {
            result.push_back(static_cast<Slot>(lexicon_.slotLanguages_.size()));
            lexicon_.slotLanguages_.push_back(section_.role == Role::Foreign ? 0 : 1U << language_);
            lexicon_.rulesByFirstSlot_.emplace_back();
            for (const QString& word : wordsOf(choice))
                lexicon_.slotsByWord_[word.toStdString()].push_back(result.back());
        }
        return result;
    }

    Lexicon& lexicon_;
    int language_;
    Rule section_;
    std::map<QString, QStringList> sets_;
};

Lexicon::Lexicon(const Path& extraFolder) {
    std::vector<Path> files = textFilesIn(resourcePath("lexicon"));
    if (files.empty())
        throw Error("%1: the lexicon is missing from this installation", resourcePath("lexicon"));
    std::ranges::copy(textFilesIn(extraFolder), std::back_inserter(files));
    std::map<Path, Parser> parsers;
    for (const Path& file : files) {
        Parser& parser = parsers.try_emplace(file.stem(), *this, static_cast<int>(parsers.size())).first->second;
        if (parsers.size() > mostLanguages)
            throw Error("%1: a lexicon can have at most %2 files", file, mostLanguages);
        parser.read(file);
    }
}

Lexicon::Entry Lexicon::lookUp(const std::string& word) const {
    constexpr std::size_t longestStem = 40;
    Entry entry;
    const auto collect = [&](const std::string& key) {
        if (const auto found = slotsByWord_.find(key); found != slotsByWord_.end())
            entry.fits.insert(entry.fits.end(), found->second.begin(), found->second.end());
    };
    collect(word);
    for (std::size_t length = 1; length <= std::min(word.size(), longestStem); ++length)
        collect(word.substr(0, length) + '*');
    std::ranges::sort(entry.fits);
    entry.fits.erase(std::unique(entry.fits.begin(), entry.fits.end()), entry.fits.end());
    for (const Slot slot : entry.fits) {
        entry.languages |= slotLanguages_[slot];
        for (const std::size_t index : rulesByFirstSlot_[slot]) {
            const Rule& rule = rules_[index];
            entry.filler |= rule.role == Role::Filler;
            entry.abbreviation |= rule.role == Role::Abbreviation;
            entry.isIdentity |= rule.role == Role::Identity;
            entry.isForeign |= rule.role == Role::Foreign;
            if (rule.role < Role::Abbreviation)
                entry.starts.push_back(&rule);
        }
    }
    return entry;
}

} // namespace pantomo::reports
