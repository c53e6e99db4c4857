#include "core/product/survey.hpp"

namespace nonzero {

Index longestBalancedRow(Index entries) {
    constexpr Index entriesPerStep = 16 << 10; // that a GPU gets through while one thread takes one
    return 254 + entries / entriesPerStep;
}

std::vector<std::vector<ProductFormat>> shortlist(const Survey& survey, Index entries, Index vectors,
                                                  Index lanes) {
    constexpr Index launchBound = 20'000; // entries whose product takes no longer than starting it
    constexpr Index longestSliced = 254;
    std::vector<std::vector<ProductFormat>> lists;
    const bool balanced = survey.longestRow <= longestBalancedRow(entries);
    if ((balanced || entries < launchBound) && lanes > 1) // with one lane, this is the plain product
        lists.push_back({ProductFormat::rows});
    if (balanced && entries < launchBound)
        return lists;

    auto& packed = lists.emplace_back();
    if (balanced && survey.repeatedPatterns >= 0.8)
        packed.push_back(ProductFormat::stencil);
    if (balanced && survey.usualLongestRow <= longestSliced)
        packed.push_back(ProductFormat::sliced);
    const bool panelsMayWin = vectors > 1 || (survey.repeatedPatterns < 0.8 && survey.ones == 1);
    const bool uneven = lanes > 1 && survey.longestRow > 2 * survey.usualLongestRow + 16;
    (panelsMayWin || uneven ? lists.emplace_back() : packed).push_back(ProductFormat::panels);
    constexpr Index repaysItsSums = 24;            // entries a row
    constexpr Index repaysItsLaunches = 1'000'000; // entries
    if (panelsMayWin && lanes > 1 && entries >= repaysItsLaunches && survey.banded() &&
        survey.usualLongestRow >= repaysItsSums)
        lists.push_back({ProductFormat::windows});
    return lists;
}

namespace survey {
namespace {

template <class Field>
std::vector<Field> sorted(std::span<const Sample> found, Field Sample::* field) {
    std::vector<Field> fields(found.size());
    std::ranges::transform(found, fields.begin(), field);
    std::ranges::sort(fields);
    return fields;
}

} // namespace

Survey summarise(std::span<const Sample> found, Index longestRow) {
    const auto share = [&](std::ptrdiff_t count) {
        return static_cast<double>(count) / static_cast<double>(found.size());
    };
    const auto repeated = [&](std::uint64_t Sample::* field) {
        const auto hashes = sorted(found, field);
        return share(std::ranges::count_if(
            hashes, [&](std::uint64_t hash) { return std::ranges::equal_range(hashes, hash).size() > 1; }));
    };
    return {longestRow,
            sorted(found, &Sample::length)[found.size() * 99 / 100],
            sorted(found, &Sample::reach)[found.size() / 2],
            repeated(&Sample::pattern),
            repeated(&Sample::values),
            share(std::ranges::count_if(found, &Sample::one)),
            share(std::ranges::count_if(found, &Sample::scattered))};
}

} // namespace survey
} // namespace nonzero
