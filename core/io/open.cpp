#include "core/io/open.hpp"

#include "core/io/formats.hpp"
#include "core/matrix/adjustments.hpp"
#include "core/matrix/gallery.hpp"
#include "core/matrix/right_hand_sides.hpp"

#include <format>

namespace nonzero {
namespace {

Reading readFile(const std::string& path, const ReadOptions& options, bool vectors, Progress& progress) {
    Source file(path, progress);
    try {
        Reading reading = readSource(file, options, vectors);
        file.requireUnchanged();
        return reading;
    } catch (const InputError&) {
        file.requireUnchanged(); // which would be the cause of whatever else is wrong
        throw;
    }
}

Opened openedFrom(Reading reading, Progress& progress) {
    Snapshot::Entries matrix =
        reading.formula ? Snapshot::Entries(reading.formula) : takeMatrix(reading, progress);
    const RightHandSide b =
        reading.rightHandSide ? RightHandSide{ownRightHandSide, reading.rightHandSide} : RightHandSide{};
    return {Snapshot(std::move(matrix), b, reading.labels),
            reading.format,
            reading.variable,
            reading.variables,
            reading.base,
            reading.alsoHolds};
}

/// The other options speak of the matrix.
ReadOptions forVectors(const ReadOptions& options) {
    return {.indexBase = options.indexBase, .decimalMark = options.decimalMark};
}

Reading readVectors(const std::string& path, const ReadOptions& options, Progress& progress,
                    std::optional<Columns> columns = std::nullopt) {
    try {
        ReadOptions own = forVectors(options);
        own.columns = columns;
        return readFile(path, own, true, progress);
    } catch (const Ambiguity& error) {
        auto answers = error.answers();
        std::erase_if(answers, [](const Ambiguity::Answer& each) {
            ReadOptions answered;
            each.apply(answered);
            return forVectors(answered) != answered;
        });
        throw Ambiguity(error.what(), std::move(answers));
    }
}

Dense toVectors(const std::string& path, Reading reading, Index length, Progress& progress) {
    return naming(path, [&] {
        const bool oneRow = reading.shape == Shape{1, length};
        if (reading.shape.rows != length && !oneRow)
            throw InputError(std::format("is {} × {}, but this matrix needs vectors of {} values",
                                         reading.shape.rows, reading.shape.columns, length));
        Dense dense = takeDense(reading, reading.shape.columns, progress);
        if (oneRow)
            dense.shape = {length, 1};
        return dense;
    });
}

Dense toVector(const std::string& path, Reading reading, Index length, Progress& progress) {
    if (reading.shape.rows == length) // before a matrix is spread out in vain
        requireVector(reading.shape, length, path);
    return toVectors(path, std::move(reading), length, progress);
}

} // namespace

bool namesFile(std::string_view source) {
    return !source.starts_with(galleryPrefix) && !source.starts_with(formulaPrefix);
}

Opened openSystem(const std::string& source, const ReadOptions& options, Progress& progress) {
    if (source.starts_with(formulaPrefix)) {
        Source text("formula", Array<char>(source.begin() + formulaPrefix.size(), source.end()), progress);
        return openedFrom(readSource(text, {.format = formulaFormat().name}, false), progress);
    }
    return naming(source, [&] {
        if (source.starts_with(galleryPrefix)) {
            if (!options.variable.empty())
                throw InputError("is one matrix with no name, so no variable can be chosen");
            return Opened{
                generate(source.substr(galleryPrefix.size()), progress), "From the gallery", {}, {}, 1, {}};
        }
        return openedFrom(readFile(source, options, false, progress), progress);
    });
}

Dense openVectors(const std::string& path, Index length, const ReadOptions& options, Progress& progress) {
    // Of several vectors, the first may well be 1, 2, 3.
    return toVectors(path, readVectors(path, options, progress, Columns::value), length, progress);
}

Dense openVector(const std::string& path, Index length, const ReadOptions& options, Progress& progress) {
    return toVector(path, readVectors(path, options, progress, Columns::value), length, progress);
}

Snapshot withRightHandSide(const Snapshot& system, const std::string& source, const ReadOptions& options,
                           Progress& progress) {
    const auto values = [&] {
        if (const auto* rule = findNamed(rightHandSideRules(), source))
            return rule->compute(system);
        Reading reading = readVectors(source, options, progress);
        if (reading.rightHandSide)
            return reading.rightHandSide;
        return std::make_shared<const Dense>(
            toVector(source, std::move(reading), system.shape().rows, progress));
    };
    return withGivenB(system, {source, values()});
}

Snapshot withCoordinates(const Snapshot& system, const std::string& path, std::optional<Index> blockSize,
                         const ReadOptions& options, Progress& progress) {
    Reading reading = readVectors(path, options, progress);
    return naming(path, [&] {
        const Shape shape = reading.shape;
        const Index n = system.shape().columns;
        if (shape.columns > 3 || n % shape.rows != 0)
            throw InputError(std::format("is {} × {}, but coordinates need up to three columns, and a row "
                                         "for each node of the {} unknowns",
                                         shape.rows, shape.columns, n));
        return system.with(Nodes{blockSize.value_or(n / shape.rows),
                                 std::make_shared<const Dense>(takeDense(reading, shape.columns, progress))});
    });
}

} // namespace nonzero
