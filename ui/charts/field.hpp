#pragma once

#include "core/analysis/envelope.hpp"
#include "core/analysis/fields.hpp"
#include "ui/charts/chart.hpp"

namespace nonzero::ui {

/// A vector, ready to be drawn.
struct Field {
    using Parts = std::shared_ptr<const std::vector<Envelope>>; ///< real, and imaginary if it is complex

    QString name;
    QString indexName;
    std::shared_ptr<const Dense> values; ///< null if there is nothing to show
    QString whyNone;                     ///< may be empty
    Parts parts;
    Parts earlier;                ///< may be null
    std::optional<Index> largest; ///< where, if that is worth naming
    Slice slice;                  ///< may be empty
    Grid grid;
    bool ofAnswer = true; ///< so that it is only as good as the solve

    /// Of a vector over the unknowns that is no answer, or of none.
    static Field of(const QString& name, const std::shared_ptr<const Dense>& values);
};

/// Draws a field, and says which of its values is clicked.
class FieldChart : public Chart {
    Q_OBJECT

public:
    FieldChart(const char* objectName, const QString& title);

    void display(std::shared_ptr<const Field> field);

    /// Whether it solves the system as that is now, or nearly: a newer solve has only just begun.
    void setTrusted(bool trusted);
    void setIndexBase(Index base);

    /// All of the vector.
    [[nodiscard]] CsvWriter csv() override;

signals:
    void picked(nonzero::Index index);

protected:
    [[nodiscard]] const Field& field() const { return *field_; }
    [[nodiscard]] bool trusted() const { return trusted_ || !field_->ofAnswer; }
    [[nodiscard]] Index indexBase() const { return base_; }
    [[nodiscard]] QString withWarning(const QString& label) const;

    [[nodiscard]] virtual std::optional<Index> indexAt(QPointF pixel) const = 0;

private:
    std::shared_ptr<const Field> field_ = std::make_shared<const Field>();
    bool trusted_ = false;
    Index base_ = 1;
    QPointF pressedAt_;
};

} // namespace nonzero::ui
