#include "core/stats/assignment.h"

#include <algorithm>
#include <limits>

namespace pantomo::ml {

std::vector<int> bestAssignment(const std::vector<std::vector<double>>& gains) {
    constexpr double infinite = std::numeric_limits<double>::infinity();
    const auto rows = static_cast<int>(gains.size());
    const int offered = rows == 0 ? 0 : static_cast<int>(gains.front().size());
    const int columns = std::max(rows, offered); // the extra ones stand for "none"
    const auto cost = [&](int row, int column) {
        return column < offered && gains[row][column] > 0 ? -gains[row][column] : 0.0;
    };

    // Each row in turn finds the cheapest chain of reassignments that ends in a free column.
    const int start = columns;
    std::vector<int> holder(columns + 1, -1);
    std::vector<double> rowPrice(rows);
    std::vector<double> columnPrice(columns + 1);
    for (int row = 0; row < rows; ++row) {
        std::vector<double> slack(columns + 1, infinite);
        std::vector<int> previous(columns + 1, start);
        std::vector<bool> reached(columns + 1);
        int current = start;
        for (holder[start] = row; holder[current] >= 0;) {
            reached[current] = true;
            int cheapest = -1;
            for (int column = 0; column < columns; ++column) {
                if (reached[column])
                    continue;
                const double reduced = cost(holder[current], column) - rowPrice[holder[current]] - columnPrice[column];
                if (reduced < slack[column]) {
                    slack[column] = reduced;
                    previous[column] = current;
                }
                if (cheapest < 0 || slack[column] < slack[cheapest])
                    cheapest = column;
            }
            const double step = slack[cheapest];
            for (int column = 0; column <= columns; ++column) {
                if (reached[column]) {
                    rowPrice[holder[column]] += step;
                    columnPrice[column] -= step;
                } else {
                    slack[column] -= step;
                }
            }
            current = cheapest;
        }
        for (; current != start; current = previous[current])
            holder[current] = holder[previous[current]];
    }

    std::vector<int> chosen(rows, -1);
    for (int column = 0; column < offered; ++column)
        if (holder[column] >= 0 && cost(holder[column], column) < 0)
            chosen[holder[column]] = column;
    return chosen;
}

} // namespace pantomo::ml
