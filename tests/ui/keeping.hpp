#pragma once

#include "tests/ui/person.hpp"

#include <QApplication>

// Steps that the tests of saving, the journal and exports share.

namespace nonzero::test {

/// Leaves a history with every kind of line in it.
SnapshotPointer work(Person& person, const QString& source);

template <class Dialog>
Dialog& awaited() {
    Dialog* dialog = nullptr;
    Person::waitFor("the dialog", [&] {
        return (dialog = qobject_cast<Dialog*>(QApplication::activeModalWidget())) != nullptr;
    });
    return *dialog;
}

void submitReplacing(const std::string& path);
void saveMatrixAs(Person& person, const std::string& path);
void exportTo(Person& person, const QString& title, const std::string& path);

} // namespace nonzero::test
