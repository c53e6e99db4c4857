#include "core/matrix/some_rows.hpp"

#include <format>

namespace nonzero {
namespace {

Matrix<double> buildPart(Range rows, Index columns, std::vector<Triplets<double>> batches) try {
    for (auto& batch : batches)
        for (Index& row : batch.rows)
            row -= rows.begin;
    return buildMatrix({rows.size(), columns}, std::move(batches));
} catch (const InputError& error) {
    throw InputError(std::format("counting row {} as 1: {}", rows.begin + 1, error.what()));
}

} // namespace

Matrix<double> buildRows(Shape shape, Range rows, Index rowsAtOnce,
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
    for (Range some{rows.begin, rows.begin}; some.end < rows.end;) {
        some = {some.end, some.end + std::min(rowsAtOnce, rows.end - some.end)};
        const Matrix<double> part = buildPart(some, shape.columns, entriesOf(some));
        for (std::size_t index = 0; index < part.pageCount(); ++index)
            pages.push_back({std::make_shared<const PatternPage>(*part.page(index).pattern),
                             std::make_shared<const Array<double>>(part.page(index).copyOfValues())});
    }
    skip(shape.rows - rows.end);
    return {shape, pages};
}

} // namespace nonzero
