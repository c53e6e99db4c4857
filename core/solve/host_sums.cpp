#include "core/matrix/difference.hpp"
#include "core/solve/entry_sums.hpp"

#include <numeric>

namespace nonzero {
namespace {

template <class S>
class HostSums final : public EntrySums<S> {
public:
    HostSums(Device& device, const SnapshotPointer& system)
        : device_(device), system_(system), shape_(system->shape()), height_(system->rowsPerTask()),
          summaries_(groupsOf(shape_.rows, height_)), rowScales_(shape_.rows) {}

    RowSummary summarise(double* rowScales) override {
        const std::vector<bool> stale = staleBands();
        withRows([&]<class Rows>(const Rows& a) {
            parallelFor(summaries_.size(), 1, [&](std::size_t band) {
                if (stale[band])
                    summaries_[band] =
                        sumBand(band, sums::Summarise<const Rows&>{a, shape_.square(), rowScales_.data()});
            });
        });
        summarised_ = system_;
        upload(device_, rowScales, rowScales_.data(), rowScales_.size());
        return std::accumulate(summaries_.begin(), summaries_.end(), RowSummary());
    }

    void copyDiagonal(S* to) override {
        Array<S> diagonal(shape_.rows);
        withRows([&]<class Rows>(const Rows& a) {
            const sums::CopyDiagonal<const Rows&, S> copy{a, diagonal.data()};
            parallelFor(diagonal.size(), height_, [&](std::size_t i) { copy(static_cast<Index>(i)); });
        });
        upload(device_, to, diagonal.data(), diagonal.size());
    }

    Magnitudes measure(double unit) override {
        Magnitudes found;
        withRows([&]<class Rows>(const Rows& a) { found = sumAll(sums::Measure<const Rows&>{a, unit}); });
        return found;
    }

    double sumTerms(const S* x, const S* b, double unit) override {
        Array<S> hostX(shape_.columns);
        Array<S> hostB(shape_.rows);
        download(device_, hostX.data(), x, hostX.size());
        download(device_, hostB.data(), b, hostB.size());
        double found = 0;
        withRows([&]<class Rows>(const Rows& a) {
            found = sumAll(sums::Terms<const Rows&, S>{a, hostX.data(), hostB.data(), unit});
        });
        return found;
    }

private:
    template <class Use>
    void withRows(Use use) const {
        system_->visitRows([&]<class Rows>(const Rows& a) {
            if constexpr (std::same_as<typename Rows::Scalar, S>)
                use(a);
        });
    }

    template <class Kernel>
    [[nodiscard]] SumOf<Kernel> sumBand(std::size_t band, const Kernel& kernel) const {
        const Index first = static_cast<Index>(band) * height_;
        SumOf<Kernel> sum{};
        for (Index i = first; i < shape_.rows && i - first < height_; ++i)
            sum = sum + kernel(i);
        return sum;
    }

    template <class Kernel>
    [[nodiscard]] SumOf<Kernel> sumAll(const Kernel& kernel) const {
        std::vector<SumOf<Kernel>> bands(summaries_.size());
        parallelFor(bands.size(), 1, [&](std::size_t band) { bands[band] = sumBand(band, kernel); });
        return std::accumulate(bands.begin(), bands.end(), SumOf<Kernel>{});
    }

    /// A changed cell also changes the asymmetry of its mirror image's row.
    [[nodiscard]] std::vector<bool> staleBands() const {
        const auto cells = summarised_ && !system_->formula()
                               ? changedCells(std::get<Matrix<S>>(summarised_->matrix()),
                                              std::get<Matrix<S>>(system_->matrix()), 16 * summaries_.size())
                               : std::nullopt;
        std::vector<bool> stale(summaries_.size(), !cells);
        if (cells)
            for (const auto& cell : *cells)
                for (const Index i : {cell.row, shape_.square() ? cell.column : cell.row})
                    stale[i / height_] = true;
        return stale;
    }

    Device& device_;
    const SnapshotPointer& system_;
    Shape shape_;
    Index height_; ///< of a band
    SnapshotPointer summarised_;
    std::vector<RowSummary> summaries_; ///< of each band
    Array<double> rowScales_;
};

} // namespace

template <class S>
std::unique_ptr<EntrySums<S>> sumsOnHost(Device& device, const SnapshotPointer& system) {
    return std::make_unique<HostSums<S>>(device, system);
}

template std::unique_ptr<EntrySums<double>> sumsOnHost(Device&, const SnapshotPointer&);
template std::unique_ptr<EntrySums<Complex>> sumsOnHost(Device&, const SnapshotPointer&);

} // namespace nonzero
