#pragma once

#include "core/matrix/snapshot.hpp"

#include <string_view>

namespace nonzero {

inline constexpr std::string_view galleryPrefix = "gallery:";

/// The words after a generator's name. All calls throw InputError.
class Parameters {
public:
    explicit Parameters(std::vector<std::string_view> words) : words_(std::move(words)) {}

    [[nodiscard]] std::string_view word(std::size_t k) const { return words_[k]; }

    /// A whole number from 1.
    [[nodiscard]] Index count(std::size_t k) const;

    /// A number from 0 to 1.
    [[nodiscard]] double share(std::size_t k) const;

    /// A number from 1e-12 to 1e12.
    [[nodiscard]] double positive(std::size_t k) const;

private:
    std::vector<std::string_view> words_;
};

struct Generator {
    const char* name;
    const char* description;
    const char* parameters; ///< their names, between commas
    const char* usual;      ///< the values of those that are left out
    const char* tiny;       ///< values for a thumbnail
    Matrix<double> (*generate)(const Parameters&, Progress&);
    Nodes (*nodes)(const Parameters&) = nullptr;
};

std::span<const Generator> generators();

/// The system of "poisson3d,216", or of "poisson3d" at its usual size. Throws InputError.
Snapshot generate(std::string_view specification, Progress& progress = Progress::unwatched());

// Those that have files of their own.
Matrix<double> anisotropicMatrix(const Parameters& given, Progress& progress);
Matrix<double> helmholtzMatrix(const Parameters& given, Progress& progress);
Matrix<double> saddleMatrix(const Parameters& given, Progress& progress);
Matrix<double> arrowMatrix(const Parameters& given, Progress& progress);
Matrix<double> resistorMatrix(const Parameters& given, Progress& progress);
Matrix<double> spectrumMatrix(const Parameters& given, Progress& progress);
Matrix<double> boxMatrix(Index side, Index blockSize, Progress& progress);
Matrix<double> beamMatrix(Index side, Progress& progress);
Nodes beamNodes(Index side);
Matrix<double> cloudMatrix(Index points, Progress& progress);
Matrix<double> webMatrix(Index nodes, double localShare, Progress& progress);
Matrix<double> thinMatrix(bool local, Index rows, Progress& progress);

} // namespace nonzero
