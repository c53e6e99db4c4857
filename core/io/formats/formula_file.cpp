#include "core/base/numbers.hpp"
#include "core/io/formats.hpp"
#include "core/io/output.hpp"

#include <format>

// Lines "name = expression", which core/formula reads.

namespace nonzero {
namespace {

bool recognises(Input& input) {
    if (formulaFormat().fitsName(input.source.name()))
        return true;
    auto rest = input.text().head();
    for (auto line = takeDataLine(rest); line.find('=') != std::string_view::npos; line = takeDataLine(rest))
        if (const auto name = trimmed(line.substr(0, line.find('=')));
            name == "per_column" || name == "per_row")
            return true;
    return false;
}

Reading read(Input& input) {
    constexpr std::size_t longest = 1 << 20;
    Text& text = input.text();
    if (input.source.head(longest).size() >= longest)
        throw InputError("is over 1 MB long, which no formula is");
    if (input.options.symmetry.value_or(Symmetry::general) != Symmetry::general)
        throw InputError("is a formula, which cannot be mirrored");
    const std::string_view whole = text.whole();
    try {
        const auto matrix = ComputedMatrix::of(std::string(whole), input.progress());
        Reading reading{
            matrix->shape(), {}, matrix->definition().byRows ? "Formula, by rows" : "Formula, by columns"};
        reading.rightHandSide = matrix->rightHandSide();
        reading.formula = matrix;
        if (const auto& unused = matrix->definition().unused; !unused.empty())
            reading.note("nothing uses " + listSome(unused, 5));
        return reading;
    } catch (const formula::Mistake& mistake) {
        if (mistake.length == 0)
            throw;
        text.fail(text.lineAt(whole.data() + mistake.offset), mistake.what());
    }
}

void write(const Snapshot& system, Output& output) {
    if (!system.formula())
        throw InputError("the matrix is stored, and has no formula");
    output.write(system.formula()->text());
}

} // namespace

Format formulaFormat() {
    return {"formula", "Formula", ".formula", recognises, read, write, ".formula"};
}

} // namespace nonzero
