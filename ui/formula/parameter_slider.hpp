#pragma once

#include "ui/document/document.hpp"

#include <QLineEdit>
#include <QSlider>

namespace nonzero::ui {

/// A slider and a field for one parameter of the document's formula. A drag is one step of the history.
class ParameterSlider : public QWidget {
    Q_OBJECT

public:
    ParameterSlider(Document& document, std::size_t number);

private:
    void follow();
    void takeTyped();

    Document& document_;
    std::size_t number_;
    std::string name_;
    double step_;
    QSlider* slider_;
    QLineEdit* field_;
};

} // namespace nonzero::ui
