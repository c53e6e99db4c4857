#pragma once

#include <QDialog>

namespace nonzero::ui {

/// Picks a generator by its thumbnail, and its parameters.
class GalleryDialog : public QDialog {
    Q_OBJECT

public:
    explicit GalleryDialog(QWidget* parent);

signals:
    /// Such as "gallery:poisson3d,216".
    void chosen(const QString& source);
};

} // namespace nonzero::ui
