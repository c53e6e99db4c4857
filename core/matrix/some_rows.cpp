#include "core/matrix/some_rows.hpp"

namespace nonzero {

Matrix<double> buildRows(Shape shape, Range rows,
                         const std::function<std::vector<Triplets<double>>(Range)>& entriesOf) {
    constexpr Index rowsEach = 4096;
    const auto emptyPage = [](Index count) {
        return std::make_shared<const PatternPage>(Array<Index>(count + 1, 0), Array<Index>());
    };
    std::vector<Matrix<double>::NewPage> pages;
    const auto skip = [&, usual = emptyPage(rowsEach)](Index count) {
        for (; count > 0; count -= rowsEach)
            pages.push_back({count >= rowsEach ? usual : emptyPage(count), nullptr});
    };
    skip(rows.begin);
    for (Index first = rows.begin, count = 0; first < rows.end; first += count) {
        count = std::min(rowsEach, rows.end - first);
        auto batches = entriesOf({first, first + count});
        for (auto& batch : batches)
            for (Index& row : batch.rows)
                row -= first;
        const Matrix<double> part = buildMatrix({count, shape.columns}, std::move(batches));
        for (std::size_t index = 0; index < part.pageCount(); ++index)
            pages.push_back({std::make_shared<const PatternPage>(*part.page(index).pattern),
                             std::make_shared<const Array<double>>(part.page(index).copyOfValues())});
    }
    skip(shape.rows - rows.end);
    return {shape, pages};
}

} // namespace nonzero
