#pragma once

#include "ui/block/sheet_model.hpp"
#include "ui/document/solver.hpp"

#include <unordered_map>

namespace nonzero::ui {

/// b, which can be edited, x, and the values of pins, in the selected rows.
class VectorsModel : public SheetModel {
    Q_OBJECT

public:
    VectorsModel(View& view, const Solver& solver, QObject* parent = nullptr);

    [[nodiscard]] Target targetOf(Block cells) const override;

protected:
    [[nodiscard]] std::optional<Complex> valueAt(Cell cell) const override;
    [[nodiscard]] QString titleOf(int section, Qt::Orientation orientation) const override;
    [[nodiscard]] bool editable(int column) const override { return column == columnOfB; }
    [[nodiscard]] bool dimmedAt(Cell cell) const override;
    [[nodiscard]] Edit editAt(Cell cell, std::optional<Complex> value) const override;

private:
    static constexpr int columnOfB = 0;
    static constexpr int columnOfPins = 2;

    [[nodiscard]] Index rowAt(int section) const { return view().ordering().rows.indexAt(first_ + section); }

    [[nodiscard]] std::optional<Complex> pinOf(Index unknown) const;

    const Solver& solver_;
    mutable std::weak_ptr<const Adjustments> pinsOf_;
    mutable std::unordered_map<Index, Complex> pins_;
    Index first_ = 0;
};

} // namespace nonzero::ui
