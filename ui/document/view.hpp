#pragma once

#include "core/analysis/raster.hpp"
#include "ui/document/background.hpp"
#include "ui/document/document.hpp"

namespace nonzero::ui {

/// How the person looks at the document: order, colours and selection, and so what an edit is aimed at.
/// Blocks here are of places in the order, and cells are the matrix's own.
class View : public QObject {
    Q_OBJECT

public:
    explicit View(Document& document);

    [[nodiscard]] Document& document() const { return document_; }
    [[nodiscard]] Scene scene() const;
    [[nodiscard]] const Ordering& ordering() const { return *ordering_; }
    [[nodiscard]] Colouring colouring() const { return colouring_; }
    [[nodiscard]] Cell cellAt(Index row, Index column) const {
        return {ordering_->rows.indexAt(row), ordering_->columns.indexAt(column)};
    }

    [[nodiscard]] Block everything() const;
    [[nodiscard]] Block selection() const { return selection_; }
    [[nodiscard]] const std::string& condition() const { return condition_; }
    [[nodiscard]] bool keepsSymmetric() const { return keepsSymmetric_; }
    Background& orderer() { return orderer_; }
    Background& filler() { return filler_; }

    /// These two throw InputError.
    void select(Block block);
    void setCondition(const std::string& condition);

    /// Selects the entries that a filter takes, until the next selection, and brings them into sight.
    void pick(const Filter& entries);
    [[nodiscard]] const Filter& picked() const { return picked_; }

    /// Selects a cell, or a whole row, and brings it into sight.
    void goTo(Cell cell);
    void goToRow(Index row);

    void setColouring(Colouring colouring);
    void chooseOrder(Order order);
    void keepSymmetric(bool keep);

    /// The magnitudes that the colours span: those at opening, and any larger one since.
    [[nodiscard]] const RowSummary& range() const { return range_; }
    void widenRange(const RowSummary& rows);

    /// A panel's own setting, which a workspace keeps too.
    void note(const std::string& key, const QString& value) { notes_[key] = value.toStdString(); }
    void noteVisible(Block block) { visible_ = block; }

    /// Colours by the differences from a matrix of the same shape; null means the one that was opened.
    void compareWith(SnapshotPointer other);

    /// On the stored entries that are selected.
    [[nodiscard]] Edit editOfSelection(Verb verb, Complex operand = 0) const;
    [[nodiscard]] Edit editOfPart(Block block, Verb verb, Complex operand = 0) const;

    /// Whatever the condition.
    [[nodiscard]] Edit editOf(Block block, Verb verb, Complex operand = 0) const;

    /// As the document's, and mirrored if the matrix is being kept symmetric.
    void apply(const std::vector<Edit>& edits);
    void drag(const Edit& edit);

    /// For a workspace.
    [[nodiscard]] std::map<std::string, std::string> settings() const;

signals:
    /// The snapshot, the order or the colouring.
    void sceneChanged();
    void orderChanged();
    void selectionChanged();
    void symmetryChanged();
    void rangeChanged();
    void entriesPicked();
    /// A vector over the unknowns, to be drawn like a solution.
    void nullVectorOffered(std::shared_ptr<const nonzero::Dense> vector);
    /// The block should take this share of the canvas.
    void revealed(nonzero::Block block, double share);

private:
    [[nodiscard]] Mirror mirror() const;
    void reset();
    void restore(const std::map<std::string, std::string>& settings);
    void reorder(Order order, bool keepSelection);
    void reveal(Cell places);
    void refill();

    Document& document_;
    OrderingPointer ordering_ = std::make_shared<const Ordering>();
    Colouring colouring_ = Colouring::value;
    SnapshotPointer reference_;
    SnapshotPointer filled_; ///< for the present matrix and order; null until it is known
    Filter picked_;
    RowSummary range_;
    std::map<std::string, std::string> notes_;
    Block selection_;
    Block visible_;
    std::string condition_;
    bool keepsSymmetric_ = false;
    mutable std::optional<std::pair<Block, Edit>>
        aimed_; ///< the last editOf, whose lists took a pass to make
    Background orderer_;
    Background filler_;
};

} // namespace nonzero::ui
