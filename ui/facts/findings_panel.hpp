#pragma once

#include "ui/document/examiner.hpp"
#include "ui/document/view.hpp"

#include <QScrollArea>
#include <QVBoxLayout>

namespace nonzero::ui {

/// A sentence for each finding. A click on it selects its entries, and one on its button applies the remedy.
class FindingsPanel : public QScrollArea {
    Q_OBJECT

public:
    FindingsPanel(View& view, const Examiner& examiner);

    /// What a click on that sentence does.
    static void reveal(View& view, const Finding& finding);

signals:
    void counted(int findings);

private:
    void display();
    void addCard(QVBoxLayout& column, const std::shared_ptr<const Finding>& finding);

    View& view_;
    const Examiner& examiner_;
};

} // namespace nonzero::ui
