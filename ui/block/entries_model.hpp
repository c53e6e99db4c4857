#pragma once

#include "ui/block/sheet_model.hpp"

namespace nonzero::ui {

/// Just the stored entries of the selection that meet its condition: row, column and value. It searches only
/// while it is watched.
class EntriesModel : public SheetModel {
    Q_OBJECT

public:
    explicit EntriesModel(View& view, QObject* parent = nullptr);

    void setWatched(bool watched);
    [[nodiscard]] Cell entryAt(int row) const { return found_.first[row]; }
    [[nodiscard]] Target targetOf(Block cells) const override;

signals:
    void counted(const QString& summary);

protected:
    [[nodiscard]] std::optional<Complex> valueAt(Cell cell) const override;
    [[nodiscard]] QVariant backgroundAt(Cell cell) const override;
    [[nodiscard]] QString titleOf(int section, Qt::Orientation orientation) const override;
    [[nodiscard]] bool editable(int column) const override { return column == 2; }
    [[nodiscard]] Edit editAt(Cell cell, std::optional<Complex> value) const override {
        return editOfEntry(entryAt(cell.row), value);
    }

private:
    void search();

    Found found_;
    bool watched_ = false;
    Background searcher_;
};

} // namespace nonzero::ui
