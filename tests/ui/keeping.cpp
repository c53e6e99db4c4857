#include "tests/ui/keeping.hpp"

#include <QMenu>

namespace nonzero::test {

SnapshotPointer work(Person& person, const QString& source) {
    person.openAndSettle(source);
    person.choose("rightHandSide", "random");
    person.choose("order", "AMD");
    person.settle();
    person.enter("rows", "3:12");
    person.enter("factor", "1.7");
    person.fillIn("Ctrl+3", "a * (1 + 1 / (i + j))");
    person.fillIn("Ctrl+4", "0.1");
    person.choose("method", "GMRES");
    return person.settle()->answer.system;
}

void submitReplacing(const std::string& path) {
    dynamic_cast<QFileDialog&>(Person::dialog()).setOption(QFileDialog::DontConfirmOverwrite);
    Person::submit(QString::fromStdString(path));
}

void saveMatrixAs(Person& person, const std::string& path) {
    Person::press(QKeySequence("Ctrl+Shift+S"));
    submitReplacing(path);
    person.returnToWindow();
    Person::waitFor("the save", [&] {
        return person.find("banner").isVisible() ||
               person.window().windowTitle().startsWith(QFileInfo(path.c_str()).fileName());
    });
}

void exportTo(Person& person, const QString& title, const std::string& path) {
    auto& menu = person.find<QMenu>("exports");
    emit menu.aboutToShow();
    for (QAction* action : menu.actions())
        if (action->isVisible() && action->text().remove('&').startsWith(title))
            action->trigger();
    Person::dialog();
    Person::submit(QString::fromStdString(path));
    person.returnToWindow();
    Person::waitFor("the file", [&] { return std::filesystem::exists(path); });
}

} // namespace nonzero::test
