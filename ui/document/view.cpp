#include "ui/document/view.hpp"

#include "core/io/edit_line.hpp"
#include "core/study/fill.hpp"

namespace nonzero::ui {

View::View(Document& document) : document_(document) {
    connect(&document, &Document::replaced, this, &View::reset);
    connect(&document, &Document::changed, this, &View::refill);
}

/// Ends in sceneChanged().
void View::refill() {
    filler_.drop();
    filled_ = nullptr;
    if (colouring_ == Colouring::fill) {
        const auto work = [system = document_.snapshot(), ordering = ordering_](Progress& progress) {
            return sharedAndFreedAside(filledPattern(*system, *ordering, progress));
        };
        filler_.start(work, [this](std::future<SnapshotPointer> result) {
            try {
                filled_ = result.get();
            } catch (const std::exception& error) {
                colouring_ = Colouring::value;
                emit document_.refused(tr("The fill is not shown: %1.").arg(messageOf(error)));
            }
            emit sceneChanged();
        });
    }
    emit sceneChanged();
}

Scene View::scene() const {
    if (colouring_ == Colouring::fill)
        return {document_.snapshot(), filled_ ? filled_ : document_.snapshot(), ordering_, colouring_};
    return {document_.snapshot(), reference_ ? reference_ : document_.loaded().snapshot, ordering_,
            colouring_};
}

Block View::everything() const {
    const Shape shape = document_.snapshot()->shape();
    return {{0, shape.rows}, {0, shape.columns}};
}

void View::reset() {
    const auto before = document_.reloading() ? settings() : document_.loaded().workspace.view;
    orderer_.drop();
    ordering_ = std::make_shared<const Ordering>();
    aimed_.reset();
    colouring_ = colouring_ >= Colouring::difference ? Colouring::value : colouring_;
    reference_ = nullptr;
    selection_ = visible_ = everything();
    condition_.clear();
    picked_ = {};
    range_ = document_.loaded().facts.rows;
    keepSymmetric(document_.loaded().symmetry != Mirror::none);
    emit orderChanged();
    emit selectionChanged();
    if (!before.empty())
        restore(before);
}

std::map<std::string, std::string> View::settings() const {
    std::map<std::string, std::string> all{{"colour", rowOf(colourings, colouring_).name},
                                           {"order", rowOf(orders, ordering_->order).name},
                                           {"keep-symmetric", keepsSymmetric_ ? "yes" : "no"},
                                           {"where", condition_},
                                           {"rows", formatRange(selection_.rows)},
                                           {"columns", formatRange(selection_.columns)},
                                           {"visible-rows", formatRange(visible_.rows)},
                                           {"visible-columns", formatRange(visible_.columns)}};
    all.insert(notes_.begin(), notes_.end());
    return all;
}

/// Stops at the first setting that no longer fits, since none of them is work.
void View::restore(const std::map<std::string, std::string>& settings) {
    const auto valueOf = [&](const char* key) { return settings.contains(key) ? settings.at(key) : ""; };
    if (const auto* const colouring = findNamed(colourings, valueOf("colour")))
        colouring_ = colouring->id;
    if (const auto* const order = findNamed(orders, valueOf("order"));
        order != nullptr && order->id != Order::natural)
        reorder(order->id, true);
    keepSymmetric(valueOf("keep-symmetric") == "yes");
    try {
        select({parseRange(valueOf("rows")), parseRange(valueOf("columns"))});
        setCondition(valueOf("where"));
        const Block visible{parseRange(valueOf("visible-rows")), parseRange(valueOf("visible-columns"))};
        requireInside(visible, document_.snapshot()->shape());
        QMetaObject::invokeMethod(
            this, [=, this] { emit revealed(visible, visible == everything() ? 1 : 1.08); },
            Qt::QueuedConnection);
    } catch (const InputError&) {
        return;
    }
}

void View::select(Block block) {
    requireInside(block, document_.snapshot()->shape());
    const bool wasPicked = std::exchange(picked_, {}) != Filter();
    if (wasPicked)
        condition_.clear();
    if (std::exchange(selection_, block) != block || wasPicked)
        emit selectionChanged();
}

void View::pick(const Filter& entries) {
    selection_ = everything();
    if (ordering_->natural() && !entries.rows.runs().empty())
        selection_.rows = entries.rows.hull();
    if (ordering_->natural() && !entries.columns.runs().empty())
        selection_.columns = entries.columns.hull();
    picked_ = {entries.rows, entries.columns};
    condition_ = entries.condition;
    emit selectionChanged();
    emit entriesPicked();
    // Of whole rows or columns, the part on the diagonal is likely to matter.
    const Block all = everything();
    const bool square = all.rows == all.columns;
    const Block sight{square && selection_.rows == all.rows ? selection_.columns : selection_.rows,
                      square && selection_.columns == all.columns ? selection_.rows : selection_.columns};
    sight.rows.size() <= 5 && sight.columns.size() <= 5 ? reveal({sight.rows.begin, sight.columns.begin})
                                                        : emit revealed(sight, sight == all ? 1 : 0.8);
}

void View::setCondition(const std::string& condition) {
    const Filter filter{.condition = condition};
    const Matcher checked(selection_, filter, document_.snapshot()->complex());
    if (std::exchange(condition_, condition) != condition)
        emit selectionChanged();
}

void View::reveal(Cell places) {
    constexpr Index margin = 4;
    const Block all = everything();
    const auto around = [&](Index place, Range within) {
        return Range{std::max(place - margin, 0), place + std::min(margin + 1, within.end - place)};
    };
    emit revealed({around(places.row, all.rows), around(places.column, all.columns)}, 0.9);
}

void View::goTo(Cell cell) {
    requireInside(Edit::ofCell(Verb::set, cell.row, cell.column, 0).block, document_.snapshot()->shape());
    const Cell places{ordering_->rows.placeOf(cell.row), ordering_->columns.placeOf(cell.column)};
    setCondition("");
    select(Edit::ofCell(Verb::set, places.row, places.column, 0).block);
    reveal(places);
}

void View::goToRow(Index row) {
    const Block all = everything();
    row = std::min(row, all.rows.end - 1);
    const Index place = ordering_->rows.placeOf(row);
    setCondition("");
    select({{place, place + 1}, all.columns});
    reveal({place, ordering_->columns.placeOf(std::min(row, all.columns.end - 1))});
}

void View::setColouring(Colouring colouring) {
    colouring_ = colouring;
    refill();
}

void View::compareWith(SnapshotPointer other) {
    reference_ = std::move(other);
    setColouring(Colouring::difference);
}

void View::chooseOrder(Order order) {
    reorder(order, false);
}

void View::reorder(Order order, bool keepSelection) {
    const auto work = [order, system = document_.snapshot()](Progress& progress) {
        return orderingOf(*system, order, progress);
    };
    orderer_.start(work, [this, keepSelection](std::future<OrderingPointer> result) {
        try {
            ordering_ = result.get();
            aimed_.reset();
            selection_ = keepSelection ? selection_ : everything();
            picked_ = {};
            document_.endDrag();
        } catch (const std::exception& error) {
            emit document_.refused(tr("The order stays as it was: %1.").arg(messageOf(error)));
        }
        emit orderChanged();
        emit selectionChanged();
        refill();
    });
}

void View::keepSymmetric(bool keep) {
    keepsSymmetric_ = keep && document_.snapshot()->shape().square();
    emit symmetryChanged();
}

Edit View::editOf(Block block, Verb verb, Complex operand) const {
    if (!aimed_ || aimed_->first != block) {
        Edit edit{.block = block};
        const auto aim = [&](const Permutation& permutation, Index size, Range& range, IndexList& list) {
            if (ordering_->natural() || range.size() == size)
                return;
            list = IndexList(permutation.indicesAt(range), size);
            range = list.hull();
            if (list.runs().size() == 1)
                list = {};
        };
        aim(ordering_->rows, everything().rows.end, edit.block.rows, edit.filter.rows);
        aim(ordering_->columns, everything().columns.end, edit.block.columns, edit.filter.columns);
        aimed_.emplace(block, edit);
    }
    Edit edit = aimed_->second;
    edit.verb = verb;
    edit.operand = operand;
    return edit;
}

Edit View::editOfSelection(Verb verb, Complex operand) const {
    return editOfPart(selection_, verb, operand);
}

Edit View::editOfPart(Block block, Verb verb, Complex operand) const {
    Edit edit = editOf(block, verb, operand);
    edit.filter.condition = condition_;
    if (block == selection_ && picked_ != Filter())
        edit.filter = {picked_.rows, picked_.columns, condition_};
    for (const auto& [list, range] :
         {std::pair(&edit.filter.rows, &edit.block.rows), {&edit.filter.columns, &edit.block.columns}})
        if (!list->runs().empty()) { // as a line of a script would say it
            *range = list->hull();
            *list = list->runs().size() > 1 ? *list : IndexList();
        }
    edit.creates =
        verb <= Verb::add && condition_.empty() && block.rows.size() == 1 && block.columns.size() == 1;
    return edit;
}

void View::apply(const std::vector<Edit>& edits) {
    document_.apply(keptSymmetric(edits, mirror()));
}

void View::drag(const Edit& edit) {
    document_.drag(keptSymmetric({&edit, 1}, mirror()).front());
}

Mirror View::mirror() const {
    if (!keepsSymmetric_)
        return Mirror::none;
    return document_.loaded().symmetry == Mirror::equal ? Mirror::equal : Mirror::conjugate;
}

void View::widenRange(const RowSummary& rows) {
    if (rows.largest <= range_.largest)
        return;
    range_.largest = rows.largest;
    emit rangeChanged();
}

} // namespace nonzero::ui
