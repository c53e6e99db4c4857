#include "core/matrix/empty_rows.hpp"

namespace nonzero {

Matrix<double> amidEmptyRows(const Matrix<double>& part, Index first, Index total) {
    constexpr Index rowsEach = 4096;
    const auto emptyPage = [](Index rows) {
        return std::make_shared<const PatternPage>(Array<Index>(rows + 1, 0), Array<Index>());
    };
    std::vector<Matrix<double>::NewPage> pages;
    const auto skip = [&, usual = emptyPage(rowsEach)](Index rows) {
        for (; rows > 0; rows -= rowsEach)
            pages.push_back({rows >= rowsEach ? usual : emptyPage(rows), nullptr});
    };
    skip(first);
    for (std::size_t index = 0; index < part.pageCount(); ++index) {
        const Page<double> page = part.page(index);
        pages.push_back({std::make_shared<const PatternPage>(*page.pattern),
                         std::make_shared<const Array<double>>(page.copyOfValues())});
    }
    skip(total - first - part.shape().rows);
    return {{total, part.shape().columns}, pages};
}

} // namespace nonzero
