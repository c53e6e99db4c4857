#include "core/base/threads_setup.hpp"
#include "ui/window/main_window.hpp"

#include <QApplication>
#include <QCommandLineParser>
#include <QSettings>

#include <pwd.h>
#include <unistd.h>

#include <iostream>

namespace {

/// Reads the command line before Qt looks for a display, so that --help needs none.
QStringList readArguments(int argc, char** argv) {
    const QCoreApplication withoutDisplay(argc, argv);
    QCommandLineParser parser;
    parser.setApplicationDescription("Nonzero: a workbench for sparse linear systems.");
    parser.addPositionalArgument(
        "FILE", "A matrix file, a workspace, or a generator such as gallery:poisson3d,216", "[FILE]");
    const auto help = parser.addHelpOption();
    const auto version = parser.addVersionOption();
    if (!parser.parse(QCoreApplication::arguments()) || parser.positionalArguments().size() > 1) {
        std::cerr << "nonzero: "
                  << (parser.errorText().isEmpty() ? "give one file at most"
                                                   : parser.errorText().toStdString())
                  << '\n';
        std::quick_exit(2);
    }
    if (parser.isSet(help))
        parser.showHelp();
    if (parser.isSet(version))
        parser.showVersion();
    return parser.positionalArguments();
}

/// Bundled libraries would look for their data where they were built.
void pointBundleAtItsData() {
    const auto fonts = std::filesystem::read_symlink("/proc/self/exe").replace_filename("fonts.conf");
    if (!exists(fonts))
        return;
    setenv("FONTCONFIG_FILE", fonts.c_str(), 0);
    setenv("FONTCONFIG_PATH", "/etc/fonts", 0);
    setenv("XKB_CONFIG_ROOT", "/usr/share/X11/xkb", 0);
    setenv("XLOCALEDIR", "/usr/share/X11/locale", 0);
}

/// Without HOME, Qt would keep the settings and the journal under the root folder.
void findHome() {
    if (const passwd* const user = getpwuid(getuid()))
        setenv("HOME", user->pw_dir, 0);
}

} // namespace

int main(int argc, char** argv) {
    nonzero::restartWithShortSpin(argv);
    pointBundleAtItsData();
    findHome();
    QCoreApplication::setOrganizationName("nonzero");
    QCoreApplication::setApplicationName("nonzero");
    QCoreApplication::setApplicationVersion(NONZERO_VERSION);
    const QStringList files = readArguments(argc, argv);
    if (std::ranges::all_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                            qEnvironmentVariableIsEmpty)) {
        std::cerr << "nonzero: there is no display, since DISPLAY is not set; nonzero-cli needs none\n";
        return 2;
    }

    const QApplication application(argc, argv);
    QApplication::setDesktopFileName("nonzero");
    nonzero::ui::MainWindow window;
    window.show();
    if (files.isEmpty())
        window.welcome();
    else
        window.open(files[0]);
    window.offerRecovery();
    const int status = QApplication::exec();

    // Nothing is left to save, and an abandoned factorisation may still run in libraries that exit() would
    // unload.
    QSettings().sync();
    std::quick_exit(status);
}
