#include "core/stream/overlay.hpp"

namespace nonzero {

template <class S>
std::optional<Overlay<S>> overlayOf(const TileStream<S>& stream, std::vector<ChangedCell<S>> cells,
                                    std::size_t mostEntries) {
    std::ranges::sort(cells, {}, [](const auto& cell) { return std::pair(cell.row, cell.column); });
    std::vector<Index> rows;
    std::vector<Index> lengths;
    std::vector<std::vector<std::pair<Index, S>>> merged;
    std::size_t total = 0;
    for (auto cell = cells.begin(); cell != cells.end();) {
        const auto old = stream.row(rows.emplace_back(cell->row));
        auto& row = merged.emplace_back();
        auto kept = old.begin();
        for (; cell != cells.end() && cell->row == rows.back(); ++cell) {
            for (; kept != old.end() && kept->first <= cell->column; ++kept)
                if (kept->first < cell->column)
                    row.push_back(*kept);
            if (const std::optional<S>& value = cell->value)
                row.emplace_back(cell->column, *value);
        }
        row.insert(row.end(), kept, old.end());
        total += lengths.emplace_back(static_cast<Index>(row.size()));
        if (total > mostEntries)
            return std::nullopt;
    }
    Matrix<S> entries({static_cast<Index>(rows.size()), stream.shape().columns}, lengths, true,
                      [&](Index i, Index* columns, S* values) {
                          for (const auto& [column, value] : merged[i]) {
                              *columns++ = column;
                              *values++ = value;
                          }
                      });
    return Overlay<S>{std::move(rows), std::move(entries)};
}

template std::optional<Overlay<float>> overlayOf(const TileStream<float>&, std::vector<ChangedCell<float>>,
                                                 std::size_t);
template std::optional<Overlay<double>> overlayOf(const TileStream<double>&, std::vector<ChangedCell<double>>,
                                                  std::size_t);
template std::optional<Overlay<Complex>> overlayOf(const TileStream<Complex>&,
                                                   std::vector<ChangedCell<Complex>>, std::size_t);

} // namespace nonzero
