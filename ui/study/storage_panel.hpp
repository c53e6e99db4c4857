#pragma once

#include "core/study/storage.hpp"
#include "ui/document/view.hpp"

#include <QComboBox>
#include <QLabel>

namespace nonzero::ui {

/// The arrays that hold the rows around the selection's first cell, with that cell lit.
class StoragePanel : public QWidget {
    Q_OBJECT

public:
    explicit StoragePanel(const View& view);

    /// "csr", "ell" or "coo". Throws InputError.
    void chooseForm(const QString& name);

protected:
    void paintEvent(QPaintEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    enum class Light : std::uint8_t { none, faint, row, cell, wrong };

    /// At a place in a grid of boxes. One that has no light is bare text.
    struct Box {
        double column;
        int line;
        QString text;
        std::optional<Light> light = std::nullopt;
    };

    void lay();
    void layCsr(const StorageExcerpt& excerpt);
    void layEll(const StorageExcerpt& excerpt, Index places);
    void layRace(const StorageExcerpt& excerpt);
    [[nodiscard]] Light lightOf(const StorageExcerpt::Entry& entry) const;
    [[nodiscard]] int boxWidth() const { return fontMetrics().horizontalAdvance("0") * digits_ + 8; }

    const View& view_;
    QComboBox* form_;
    QLabel* note_;
    Cell cell_{};
    int digits_ = 3;
    std::vector<Box> boxes_;
};

} // namespace nonzero::ui
