#include "core/features/review/worklist_query.h"

#include "core/base/message.h"
#include "core/base/qt/convert.h"

#include <QStringList>
#include <algorithm>
#include <array>

namespace pantomo {
namespace {

/// Lets "conceicao" find "Conceição".
QString removeDiacritics(const std::string& text) {
    return toQt(text).normalized(QString::NormalizationForm_D).removeIf([](QChar character) {
        return character.unicode() >= 0x300 && character.unicode() <= 0x36F;
    });
}

bool matches(const WorklistRow& row, const WorklistQuery& query, const QStringList& words) {
    if (query.status && row.status != *query.status)
        return false;
    if (!query.condition.empty()) {
        const std::string entry = " " + query.condition + " ";
        if (!(query.unaided ? row.confirmed : row.confirmed + row.predicted).contains(entry))
            return false;
    }
    if (words.isEmpty())
        return true;
    const QString text = removeDiacritics(row.name + ' ' + row.patient + ' ' + row.patientName + ' ' + row.date);
    return std::ranges::all_of(words, [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
}

/// By name, then id, then date. Rows without a patient come last.
void sortByPatient(const std::vector<WorklistRow>& rows, std::vector<std::size_t>& indices) {
    std::vector<std::string> names(rows.size());
    for (const std::size_t index : indices)
        names[index] = caseFolded(rows[index].patientName.empty() ? rows[index].patient : rows[index].patientName);
    std::ranges::stable_sort(indices, {}, [&](std::size_t index) {
        return std::tuple(names[index].empty(), std::string_view(names[index]), std::string_view(rows[index].patient),
                          std::string_view(rows[index].date));
    });
}

} // namespace

std::vector<std::size_t> selectRows(const std::vector<WorklistRow>& rows, const WorklistQuery& query) {
    const QStringList words = removeDiacritics(query.text).split(' ', Qt::SkipEmptyParts);
    std::vector<std::size_t> places;
    for (std::size_t place = 0; place < rows.size(); ++place)
        if (rows[place].id == query.kept || matches(rows[place], query, words))
            places.push_back(place);
    if (query.order == WorklistOrder::Newest)
        std::ranges::reverse(places);
    else if (query.order == WorklistOrder::Name)
        std::ranges::stable_sort(places, {}, [&](std::size_t place) -> const std::string& { return rows[place].name; });
    else if (query.order == WorklistOrder::DateDescending)
        std::ranges::stable_sort(places, std::greater(),
                                 [&](std::size_t index) -> const std::string& { return rows[index].date; });
    else if (query.order == WorklistOrder::DateAscending)
        std::ranges::stable_sort(places, {}, [&](std::size_t index) {
            return std::pair(rows[index].date.empty(), std::string_view(rows[index].date));
        });
    else if (query.order == WorklistOrder::Patient)
        sortByPatient(rows, places);
    else if (query.order == WorklistOrder::Uncertainty && !query.unaided)
        std::ranges::stable_sort(places, std::greater(), [&](std::size_t place) { return rows[place].uncertainty; });
    return places;
}

std::string describe(CaseStatus status) {
    const std::array names = {message("Not analysed"), message("Not reviewed"), message("In progress"),
                              message("Reviewed"),     message("Signed"),       message("To countersign"),
                              message("Being amended")};
    return names.at(static_cast<std::size_t>(status));
}

} // namespace pantomo
